from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bakeoff.access import Viewer
from bakeoff.domain import downloads
from bakeoff.models import Submission
from bakeoff.responses import attachment
from bakeoff.web.shortcuts import in_task, on_run, page


@in_task
def licence(request: HttpRequest, viewer: Viewer, corpus: str) -> HttpResponse:
    found = viewer.corpus(corpus)
    if request.method == "POST":
        downloads.accept_licence(viewer, found)
        return redirect(viewer.task.get_absolute_url() + "#data")
    accepted = viewer.has_licence(found)
    return page(request, viewer, "tasks/licence.html", corpus=found, accepted=accepted)


@in_task
def training(request: HttpRequest, viewer: Viewer, corpus: str) -> HttpResponse:
    return attachment(downloads.training(viewer, viewer.corpus(corpus)))


@in_task
def test_input(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return attachment(downloads.test_input(viewer, viewer.test_set(phase, corpus)))


@in_task
def gold(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return attachment(downloads.gold(viewer, viewer.test_set(phase, corpus)))


@on_run
def run_file(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    return attachment(downloads.run(viewer, run))


@on_run
def receipt(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    return attachment(downloads.receipt(viewer, run))
