"""Runs: uploading them, following them, and what a team may change afterwards."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial

from django.http import HttpResponse
from django.utils.translation import gettext
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.api.answers import Answers, of_form
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.api.shapes import DOWNLOAD, Answer, BoardName, Body, Page, Paging, only_file
from bakeoff.children import previews
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.imported import ratings
from bakeoff.domain.questions.answers import seen_by
from bakeoff.domain.setup import downloads
from bakeoff.domain.submissions import archives, primaries, reports, runs, systems, uploads
from bakeoff.middleware import arrival
from bakeoff.models import Evaluation, Submission
from bakeoff.responses import attachment

router = Router(tags=["Runs"])

_INSIDERS = "Only for the run's team and the organizers."


class Run(BoardName):
    id: int
    task: str
    team: str = Field(description="An alias while names are anonymous, as is `name`.")
    name: str
    received_at: datetime
    state: Evaluation.State
    standing: Submission.Standing
    post_evaluation: bool
    primary: bool | None = Field(description="Null if saying so would give away hidden scores.")
    scores_hidden: bool
    metrics: dict[str, int | float | None] | None = None
    intervals: Mapping[str, Sequence[float] | None] | None = None
    team_id: int | None = None
    resources: str | None = None
    system: str | None = Field(None, description="The name under which it was uploaded.")
    answers: dict[str, str] = Field(
        {}, description="To the task's questions for runs, by slug: those that you may see."
    )
    sha256: str | None = Field(None, description=_INSIDERS)
    file_name: str | None = Field(None, description=_INSIDERS)
    field: str | None = Field(None, description=f"The field that was scored. {_INSIDERS}")
    id_field: str | None = Field(None, description=_INSIDERS)
    encoding: str | None = Field(None, description=_INSIDERS)
    preview: list[list[str]] = Field(
        [], description=f"Headings, then the first items as they were read. {_INSIDERS}"
    )
    warnings: list[str] = Field([], description=_INSIDERS)
    error: str | None = Field(None, description=f"Why scoring failed. {_INSIDERS}")
    message: str | None = Field(
        None, description=f"What the organizers' program wrote for the team. {_INSIDERS}"
    )
    reason: str | None = Field(None, description=f"Why it was disqualified. {_INSIDERS}")
    moved_from: str | None = Field(None, description=f"The track it was sent to. {_INSIDERS}")
    move_reason: str | None = Field(None, description=f"Why it was moved. {_INSIDERS}")
    appointed_reason: str | None = Field(
        None, description=f"Why an organizer made it primary. {_INSIDERS}"
    )
    trace: str | None = Field(None, description="A failure's traceback. Only for organizers.")


class Receipt(Run):
    queue_place: int | None = Field(description="1 is next; null unless the run is queued.")
    worker_alive: bool
    intervals_pending: bool = Field(False, description="A program is still scoring its halves.")
    log: str | None = Field(
        None, description="What a program printed. For organizers, and the team if they share it."
    )
    scores_found: dict[str, float] | None = Field(
        None, description="All of a program's scores, unlisted ones too. Only for organizers."
    )
    doubts: list[str] | None = Field(
        None, description="Why a program's run has no interval. Only for organizers."
    )


class Outcome(Answer):
    file: str
    run: Run | None
    error: str | None


class Outcomes(Answer):
    files: list[Outcome]


class Picks(Answer):
    runs: list[int]
    warnings: list[str] = Field(description="Of the boards that stay as they were.")


class RunChanges(Body):
    name: str | None = None
    resources: str | None = None
    answers: Answers | None = None


class Reason(Body):
    reason: str = Field("", max_length=2000, description="Required. The team will see it.")


@router.post("tasks/{task}/submissions", response={202: Receipt})
def upload_run(
    request: Request,
    task: str,
    phase: Form[str],
    track: Form[str],
    corpus: Form[str],
    file: File[UploadedFile],
    name: Form[str] = "",
    resources: Form[str] = "",
    team: Form[int | None] = None,
    field: Form[str] = "",
    id_field: Form[str] = "",
    answer: Form[list[str]] = [],  # noqa: B006 (Ninja copies it)
    answers: Form[str] = "",
) -> Receipt:
    """Uploading to a closed track affirms its rule. Only organizers may name a `team`.

    In a table or JSON records, `field` names what holds the output, and `id_field` the id.
    Answer the task's questions with an `answer` for each, as NAME=VALUE, or with `answers` as JSON.
    """
    viewer = access.task(request.auth, task)
    if team is not None:
        viewer.require_organizer()
    receipt = uploads.submit(
        viewer,
        viewer.board(phase, track, corpus),
        only_file(request, file),
        name=name,
        resources=resources,
        received_at=arrival(request),
        for_team=None if team is None else viewer.inside_team(team),
        fields={"run": field, "id": id_field},
        answers=of_form(answer, answers),
    )
    return _receipt(viewer, receipt.run).model_copy(update={"warnings": receipt.warnings})


@router.post("tasks/{task}/archives", response={202: Outcomes})
def upload_archive(
    request: Request,
    task: str,
    phase: Form[str],
    file: File[UploadedFile],
    track: Form[str] = "",
    name: Form[str] = "",
    resources: Form[str] = "",
    field: Form[str] = "",
    id_field: Form[str] = "",
    answer: Form[list[str]] = [],  # noqa: B006 (Ninja copies it)
    answers: Form[str] = "",
) -> Outcomes:
    """Each file goes to the board that its name points to, and has a run or an error.

    With a `track`, the names need only point to corpora. The runs are one system, under `name`.
    They all get the same answers.
    """
    viewer = access.task(request.auth, task)
    upload = uploads.Upload(
        viewer,
        arrival(request),
        resources,
        fields={"run": field, "id": id_field},
        answers=of_form(answer, answers),
    )
    outcomes = archives.submit(
        upload, viewer.phase(phase), only_file(request, file), track=track, name=name
    )
    show, files = _presenter(viewer, [each.receipt.run for each in outcomes if each.receipt]), []
    for each in outcomes:
        run = None
        if each.receipt:
            run = show(each.receipt.run).model_copy(update={"warnings": each.receipt.warnings})
        files.append(Outcome(file=each.name, run=run, error=each.error or None))
    return Outcomes(files=files)


@router.get("tasks/{task}/submissions", response=Page[Run])
def list_runs(request: Request, task: str, paging: Query[Paging]) -> Page[Run]:
    """Your team's runs, newest first. Organizers get every team's."""
    viewer = access.task(request.auth, task)
    page = paging.cut(viewer.runs(), lambda run: run)
    shown = list(map(_presenter(viewer, page.items), page.items))
    return Page(items=shown, count=page.count, next_page=page.next_page)


@router.get("submissions/{int:id}", response=Receipt, auth=OPTIONAL)
def read_run(request: Request, id: int, task: str = "") -> Receipt:
    """`metrics` is null until the run is scored and you may see its scores.

    If its task is unlisted and you take no part in it, name the `task`.
    """
    return _receipt(*access.run(request.auth, id, slug=task))


@router.patch("submissions/{int:id}", response=Receipt)
def edit_run(request: Request, id: int, changes: RunChanges) -> Receipt:
    """Rename a run, declare its resources, or change some of its answers."""
    viewer, run = access.run(request.auth, id)
    runs.describe(viewer, run, **changes.given())
    return read_run(request, id)


@router.post("submissions/{int:id}/primary", response=Receipt)
def make_primary(request: Request, id: int) -> Receipt:
    primaries.choose(*access.run(request.auth, id))
    return read_run(request, id)


@router.delete("submissions/{int:id}/primary", response=Receipt)
def clear_primary(request: Request, id: int) -> Receipt:
    """If this run is your team's pick, the phase's rule decides again."""
    primaries.clear(*access.run(request.auth, id))
    return read_run(request, id)


@router.post("submissions/{int:id}/system/primary", response=Picks)
def make_system_primary(request: Request, id: int) -> Picks:
    """Pick this run's system on every board of its phase where that can still be done."""
    picks = systems.choose(*access.run(request.auth, id))
    return Picks(runs=[run.pk for run in picks.runs], warnings=picks.warnings)


@router.delete("submissions/{int:id}/system/primary", response={204: None})
def clear_system_primary(request: Request, id: int) -> None:
    """Wherever this run's system is your team's pick, the phase's rule decides again."""
    systems.clear(*access.run(request.auth, id))


@router.post("submissions/{int:id}/appointment", response=Receipt)
def appoint_run(request: Request, id: int, body: Reason) -> Receipt:
    """For organizers: make this run primary in place of its team's choice."""
    primaries.appoint(*access.run(request.auth, id), reason=body.reason)
    return read_run(request, id)


@router.delete("submissions/{int:id}/appointment", response=Receipt)
def unappoint_run(request: Request, id: int) -> Receipt:
    """For organizers: let the team's choice hold again."""
    primaries.unappoint(*access.run(request.auth, id))
    return read_run(request, id)


@router.post("submissions/{int:id}/withdraw", response=Receipt)
def withdraw_run(request: Request, id: int) -> Receipt:
    """Its quota stays used. Uploading the same file again, by itself, brings it back."""
    runs.withdraw(*access.run(request.auth, id))
    return read_run(request, id)


@router.get("submissions/{int:id}/file", openapi_extra=DOWNLOAD)
def download_run(request: Request, id: int) -> HttpResponse:
    return attachment(downloads.run(*access.run(request.auth, id)))


def _presenter(viewer: Viewer, listed: Sequence[Submission]) -> Callable[[Submission], Run]:
    """Shows these runs as this viewer may see them, asking once for their primaries and answers."""
    primary_of = primaries.each_as_seen(viewer, [run.entry for run in listed])
    return partial(_show, viewer, primary_of, seen_by(viewer, listed))


def _show(
    viewer: Viewer,
    primary_of: Mapping[int, int],
    answers: Mapping[int, dict[str, str]],
    run: Submission,
) -> Run:
    phase, team_id = run.board.phase, run.entry.team_id
    names, primary = reading.names(viewer, run), primary_of.get(run.entry_id)
    is_known = primary is not None or viewer.sees_default_primary(phase)
    shown = Run.on(
        run.board,
        id=run.pk,
        task=viewer.task.slug,
        team=names.team,
        name=names.run,
        received_at=run.received_at,
        state=run.state,
        standing=run.standing,
        post_evaluation=run.post_evaluation,
        primary=primary == run.pk if is_known else None,
        scores_hidden=not viewer.sees_score(run),
        answers=answers[run.pk],
    )
    if shown.state == Evaluation.State.SCORED and viewer.sees_score(run):
        shown.metrics, shown.intervals = ratings.joined(run)
    if viewer.sees_names(phase, team_id):
        shown.team_id, shown.resources, shown.system = team_id, run.resources, run.system
    if viewer.is_insider(team_id):
        shown.sha256, shown.file_name = run.file.sha256, run.file.name
        shown.field, shown.id_field = map(run.file.choices.get, ("text", "id"))
        shown.encoding, shown.preview = run.file.encoding, previews.translated(run.preview)
        shown.warnings, shown.reason = uploads.warnings(run), run.reason or None
        if run.moved_from:
            shown.moved_from, shown.move_reason = run.moved_from.slug, run.move_reason or None
        if run.entry.appointed_id == run.pk:
            shown.appointed_reason = run.entry.appointed_reason
        if shown.state == Evaluation.State.FAILED:
            shown.error = gettext(run.evaluation.error)
            shown.trace = run.evaluation.trace if viewer.organizes else None
    if run.evaluation.is_program and run.is_finished and viewer.sees_message(run):
        shown.message = run.evaluation.outcome.message or None
    return shown


def _receipt(viewer: Viewer, run: Submission) -> Receipt:
    receipt = Receipt(
        **dict(_presenter(viewer, [run])(run)),
        queue_place=evaluations.place_in_queue(run.evaluation),
        worker_alive=workers.alive_for(run.evaluation).exists(),
    )
    if report := reports.read(viewer, run):
        receipt.intervals_pending, receipt.log = report.is_halving, report.log or None
        if viewer.organizes:
            receipt.scores_found, receipt.doubts = report.scores, [*map(gettext, report.doubts)]
    return receipt
