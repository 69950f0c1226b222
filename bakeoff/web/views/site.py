from django.http import HttpRequest, HttpResponse

from bakeoff import access
from bakeoff.middleware import refuse
from bakeoff.web.shortcuts import page, paginate


def home(request: HttpRequest) -> HttpResponse:
    tasks = access.tasks(request.user).prefetch_related("phases", "corpora", "tracks")
    return page(request, None, "home.html", page=paginate(request, tasks, 30))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refuse(request, access.not_found())
