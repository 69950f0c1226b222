from django.urls import path

from bakeoff.web.views import health

urlpatterns = [
    path("healthz", health.healthz),
    path("metrics", health.metrics),
]
