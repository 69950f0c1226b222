"""One run's errors, and two runs side by side."""

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer
from bakeoff.web.shortcuts import in_task, page


@in_task
def compare(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return page(request, viewer, "base.html", tab="boards", test_set=viewer.test_set(phase, corpus))


@in_task
def analysis(
    request: HttpRequest, viewer: Viewer, phase: str, corpus: str, key: str
) -> HttpResponse:
    scored = viewer.scored(viewer.test_set(phase, corpus), key)
    return page(request, viewer, "base.html", tab="boards", scored=scored)
