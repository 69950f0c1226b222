"""The site's routes: the pages, the API, and what operators watch."""

from django.urls import include, path

urlpatterns = [
    path("", include("bakeoff.web.urls")),
    path("", include("bakeoff.api.urls")),
]

handler404 = "bakeoff.web.views.site.not_found"
