from django.urls import include, path

urlpatterns = [
    path("accounts/", include("allauth.urls")),
    path("", include("bakeoff.web.urls.boards")),
    path("", include("bakeoff.web.urls.results")),
]
