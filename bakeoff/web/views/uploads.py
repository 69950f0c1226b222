from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bakeoff.access import Viewer, require_account
from bakeoff.domain import archives, grid, uploads
from bakeoff.middleware import arrival
from bakeoff.models import Team
from bakeoff.web.forms.runs import ArchiveForm, UploadForm
from bakeoff.web.shortcuts import bind, in_task, page, refusals
from scoring.files import limits


@in_task
def one_file(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    require_account(request.user)
    return send(request, viewer) if viewer.team else redirect("my-team", viewer.task.slug)


def send(request: HttpRequest, viewer: Viewer, for_team: Team | None = None) -> HttpResponse:
    """The upload form, for the viewer's own team or, from an organizer, `for_team`."""
    chosen = {key: request.GET[key] for key in ("phase", "track", "corpus") if key in request.GET}
    form = bind(request, UploadForm, viewer, initial=chosen)
    if form.is_valid():
        with refusals(form):
            receipt = uploads.submit(
                viewer,
                form.board,
                form.cleaned_data["file"],
                name=form.cleaned_data["name"],
                resources=form.cleaned_data.get("resources", ""),
                received_at=arrival(request),
                for_team=for_team,
            )
            shown = uploads.warnings(receipt.run)
            for warning in receipt.warnings:
                if warning not in shown:
                    messages.warning(request, warning)
            return redirect(receipt.run)
    cells = [] if for_team else grid.cells(viewer, viewer.require_team())
    obstacles = [cell.obstacle for cell in cells]
    return page(
        request,
        viewer,
        "runs/upload.html",
        tab="manage" if for_team else "upload",
        form=form,
        for_team=for_team,
        obstacle=obstacles[-1] if obstacles and all(obstacles) else "",
        megabytes=limits().sent >> 20,
    )


@in_task
def archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer.require_team()
    form, outcomes = bind(request, ArchiveForm, viewer), None
    if form.is_valid():
        with refusals(form):
            upload = uploads.Upload(
                viewer, arrival(request), form.cleaned_data.get("resources", "")
            )
            outcomes = archives.submit(upload, form.phase(), form.cleaned_data["file"])
    context = {"form": form, "outcomes": outcomes, "example": viewer.boards().first()}
    return page(request, viewer, "runs/archive.html", tab="upload", **context)
