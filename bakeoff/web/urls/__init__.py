"""Every page's address."""

from django.urls import include, path

from bakeoff.web.urls import accounts, boards, health, manage, notices, results, tasks

urlpatterns = [
    path("", include(module))
    for module in (accounts, boards, health, manage, notices, results, tasks)
]
