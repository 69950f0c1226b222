"""Sending runs: one file, or an archive of them."""

import secrets
from datetime import datetime
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_account
from bakeoff.domain import checks
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.setup import versions
from bakeoff.domain.submissions import archives, uploads
from bakeoff.domain.teams import grid
from bakeoff.middleware import arrival
from bakeoff.models import Phase, Team
from bakeoff.web import curl
from bakeoff.web.forms.runs import ArchiveForm, UploadForm
from bakeoff.web.shortcuts import bind, in_task, page, refusals
from scoring.files import limits

#: The session key of what became of the last archive's files.
_OUTCOMES = "archive"


@in_task
def one_file(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    require_account(request.user)
    return send(request, viewer) if viewer.team else redirect("my-team", viewer.task.slug)


def send(request: HttpRequest, viewer: Viewer, for_team: Team | None = None) -> HttpResponse:
    """The upload form, for the viewer's own team or, from an organizer, `for_team`."""
    chosen = {key: request.GET[key] for key in ("phase", "track", "corpus") if key in request.GET}
    form = bind(request, UploadForm, viewer, for_team or viewer.require_team(), initial=chosen)
    command = curl.for_run(request, viewer.task, _held(request, form.selected, chosen), for_team)
    if _wants_curl_alone(request):
        return page(request, viewer, "runs/curl.html", curl=command)
    if form.is_valid():
        with refusals(form), form.asking(), checks.scratch() as folder:
            receipt = uploads.submit(
                viewer,
                form.board,
                versions.as_tree(form.sent, "run.zip", folder),
                name=form.cleaned_data["name"],
                resources=form.cleaned_data.get("resources", ""),
                received_at=arrival(request),
                for_team=for_team,
                fields=form.chosen,
                answers=form.cleaned_data["answers"],
            )
            shown = uploads.warnings(receipt.run)
            for warning in receipt.warnings:
                if warning not in shown:
                    messages.warning(request, warning)
            return redirect(receipt.run)
    return page(
        request,
        viewer,
        "runs/upload.html",
        tab="manage" if for_team else "upload",
        form=form,
        curl=command,
        for_team=for_team,
        free_failures=evaluations.FREE_FAILURES,
        megabytes=limits().sent >> 20,
        **({} if for_team else _openings(viewer, form.selected)),
    )


@in_task
def archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The outcomes have an address of their own, so that reloading them sends nothing."""
    form = bind(request, ArchiveForm, viewer, viewer.require_team())
    command = curl.for_archive(request, viewer.task, _held(request, form.selected, {}))
    if _wants_curl_alone(request):
        return page(request, viewer, "runs/curl.html", curl=command)
    told = (
        None if form.is_bound else request.session.get(_OUTCOMES, {}).get(request.GET.get("sent"))
    )
    if form.is_valid():
        with refusals(form):
            data = form.cleaned_data
            upload = uploads.Upload(
                viewer,
                arrival(request),
                data.get("resources", ""),
                fields=form.chosen,
                answers=data["answers"],
            )
            sent = {
                "affirmed": bool(data.get("affirm")),
                "track": data["track"],
                "name": data["name"],
            }
            outcomes = archives.submit(upload, form.phase(), data["file"], **sent)
            told = [_remembered(each) for each in outcomes]
            if not (question := next((each.question for each in outcomes if each.question), None)):
                key = secrets.token_hex(4)
                request.session[_OUTCOMES] = {key: told}
                address = reverse("upload-archive", args=[viewer.task.slug], query={"sent": key})
                return redirect(address)
            form.ask(question)
    context = {"form": form, "example": viewer.boards().first(), "outcomes": told, "curl": command}
    context["patterns"] = viewer.task.corpora.exclude(pattern="")
    context |= _openings(viewer, form.selected)
    return page(request, viewer, "runs/archive.html", tab="upload", **context)


def _wants_curl_alone(request: HttpRequest) -> bool:
    """As the form is filled in, htmx asks for the curl line again."""
    return request.method == "GET" and "HX-Request" in request.headers


def _held(request: HttpRequest, phase: Phase | None, chosen: dict[str, str]) -> dict[str, Any]:
    """What the form holds. A link from elsewhere can choose the board, and nothing more."""
    if _wants_curl_alone(request):
        return request.GET.dict()
    return request.POST.dict() or chosen | {"phase": phase.slug if phase else ""}


def _remembered(outcome: archives.Outcome) -> dict[str, Any]:
    if outcome.receipt is None:
        return {"name": outcome.name, "error": outcome.error}
    run = outcome.receipt.run
    told = {"run": run.pk, "board": str(run.board), "warnings": outcome.receipt.warnings}
    return {"name": outcome.name, "is_repeat": outcome.receipt.is_repeat, **told}


def _openings(viewer: Viewer, selected: Phase | None) -> dict[str, Any]:
    """For runs/openings.html: in each phase, what the team may send, and to which boards."""
    cells, openings = grid.cells(viewer, viewer.require_team()), []
    for phase, group in groupby(cells, lambda cell: cell.board.phase):
        boards: dict[tuple[str, datetime | None], list[str]] = {}
        for cell in group:
            place = cell.board.place
            boards.setdefault(_allowance(cell), []).append(f"{place.track} · {place.corpus}")
        # The commonest allowance comes last, as that of all the other boards.
        openings.append((phase, sorted(boards.items(), key=lambda each: len(each[1]))))
    obstacles = [cell.obstacle for cell in cells if cell.board.phase == selected]
    return {"openings": openings, "obstacle": obstacles[0] if obstacles and all(obstacles) else ""}


def _allowance(cell: grid.BoardStatus) -> tuple[str, datetime | None]:
    """What the team may send, and until when."""
    if cell.obstacle:
        return cell.obstacle, None
    quota = cell.quota
    sentences = [
        sentence.format(count=count)
        for count, sentence in [
            (quota.total, _("Runs left in total: {count}.")),
            (quota.today, _("Runs left in these 24 hours: {count}.")),
        ]
        if count is not None
    ] or [_("There is no limit on runs.")]
    return " ".join(sentences), None if cell.board.phase.is_frozen else cell.entry.deadline
