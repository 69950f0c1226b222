from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme

from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.setup import downloads
from bakeoff.models import Submission
from bakeoff.responses import attachment, streamed
from bakeoff.web.shortcuts import in_task, on_run, page, refusals


@in_task
def licence(request: HttpRequest, viewer: Viewer, corpus: str) -> HttpResponse:
    found, back = viewer.corpus(corpus), request.GET.get("next", "")
    if not url_has_allowed_host_and_scheme(back, allowed_hosts=None):
        back = viewer.task.get_absolute_url() + "#data"
    if request.method == "POST":
        with refusals(request):
            downloads.accept_licence(viewer, found, sha256=request.POST.get("sha256"))
            return HttpResponseRedirect(back)
    return page(
        request,
        viewer,
        "tasks/licence.html",
        corpus=found,
        sha256=files.digest(found.licence.encode()),
        accepted=viewer.has_licence(found),
        back=back,
    )


@in_task
def training(request: HttpRequest, viewer: Viewer, corpus: str) -> HttpResponse:
    return attachment(downloads.training(viewer, viewer.corpus(corpus)))


@in_task
def attached(request: HttpRequest, viewer: Viewer, corpus: str, attachment: int) -> FileResponse:
    return streamed(downloads.attached(viewer, viewer.attachment(corpus, attachment)))


@in_task
def test_input(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return attachment(downloads.test_input(viewer, viewer.test_set(phase, corpus)))


@in_task
def given_input(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return attachment(downloads.given_input(viewer, viewer.test_set(phase, corpus)))


@in_task
def gold(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    return attachment(downloads.gold(viewer, viewer.test_set(phase, corpus)))


@on_run
def run_file(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    return attachment(downloads.run(viewer, run))


@on_run
def receipt(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    return attachment(downloads.receipt(viewer, run))
