"""A phase's results as a whole, and the downloads made from them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bakeoff.access import Viewer
from bakeoff.web.shortcuts import in_task, page


@in_task
def latest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return page(request, viewer, "results/empty.html", tab="results")


@in_task
def of_phase(request: HttpRequest, viewer: Viewer, phase: str, **route: str) -> HttpResponse:
    viewer.require_board(viewer.phase(phase))
    return redirect("results", viewer.task.slug)


paper_zip = export = of_phase
