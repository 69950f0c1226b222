from django.urls import path

from bakeoff.web.views import notices

urlpatterns = [
    path("notices/", notices.index, name="notices"),
    path("account/notices/", notices.choose, name="choose-notices"),
    path("unsubscribe/<slug:secret>/<slug:topic>/", notices.unsubscribe, name="unsubscribe"),
]
