from collections.abc import Iterable
from functools import partial
from typing import Any

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, allows, find
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.imported import ratings
from bakeoff.domain.submissions import primaries, reports, runs, systems, uploads
from bakeoff.models import Evaluation, Submission
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.runs import DetailsForm
from bakeoff.web.shortcuts import bind, confirm, form_page, in_task, on_run, page, paginate, perform
from bakeoff.web.views import answers
from scoring.document import Row


@in_task
def mine(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = paginate(request, viewer.runs().filter(entry__team=viewer.require_team()))
    return page(request, viewer, "runs/mine.html", tab="runs", **table(viewer, listed), page=listed)


def table(viewer: Viewer, listed: Iterable[Submission]) -> dict[str, Any]:
    """The context of runs/table.html."""
    shown = list(listed)
    chosen = set(primaries.each_as_seen(viewer, [run.entry for run in shown]).values())
    metrics = {run.metric for run in shown}
    return {
        "metric": metrics.pop() if len(metrics) == 1 else None,
        "rows": [(run, _scores(viewer, run), run.pk in chosen) for run in shown],
        "is_waiting": not all(run.is_finished for run in shown),
    }


@on_run
def detail(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    is_insider, scores = viewer.is_insider(run.entry.team_id), _scores(viewer, run)
    context: dict[str, Any] = {
        "run": run,
        "names": reading.names(viewer, run),
        "shows_names": viewer.sees_names(run.board.phase, run.entry.team_id),
        "is_insider": is_insider,
        "is_primary": primaries.as_seen(viewer, run.entry) == run.pk,
        "warnings": uploads.warnings(run) if is_insider else [],
        "may_choose": allows(viewer.require_choice, run) and run.is_counted,
        "is_overruled": primaries.appointed(run.entry) is not None,
        "may_edit": allows(viewer.require_details, run),
        "scores": scores,
        "report": reports.read(viewer, run),
        "rubric": run.evaluation.version.rubric,
        **answers.of_run(viewer, run),
    }
    if is_insider:
        context["guard"] = Guard(request, watch=partial(state_of, run.pk))
    if context["may_choose"] and not run.post_evaluation and systems.spans_boards(run):
        context |= {"has_system": True, "is_system_picked": systems.picked(run).exists()}
    if scores:
        context["imported_row" if run.board.imports.rank_by else "row"] = _row(viewer, run)
        context["imported"] = ratings.of_run(run)
    if not run.is_finished:
        context["place"] = evaluations.place_in_queue(run.evaluation)
        context["no_worker"] = not workers.alive_for(run.evaluation).exists()
    tab = "runs" if viewer.belongs_to(run.entry.team_id) else "boards"
    return page(request, viewer, "runs/detail.html", tab=tab, **context)


def state_of(pk: int) -> dict[str, object]:
    """What someone who acts on a run takes for granted. Only its insiders may be shown it."""
    run = find(Submission.objects.with_related(), pk=pk)
    return {
        _("Track"): run.board.track,
        _("Status"): " ".join([run.get_standing_display(), run.reason]),
        _("The primary run that an organizer set"): run.entry.appointed,
    }


def _scores(viewer: Viewer, run: Submission) -> dict[str, Any] | None:
    scored = run.state == Evaluation.State.SCORED
    return run.evaluation.metrics if scored and viewer.sees_score(run) else None


def _row(viewer: Viewer, run: Submission) -> Row | None:
    if not viewer.sees_board(run.board.phase):
        return None
    rows = reading.leaderboard(viewer, run.board, with_answers=False)["rows"]
    return next((row for row in rows if row.get("id") == run.pk), None)


@on_run
def edit(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    viewer.require_details(run)
    form, change = bind(request, DetailsForm, run), partial(runs.describe, viewer, run)
    back = run.get_absolute_url()
    return form_page(request, viewer, form, change, back=back, title=_("Edit the run"), tab="runs")


@require_POST
@on_run
def make_primary(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    viewer.require_member(run.team)
    choose, done = partial(primaries.choose, viewer, run), _("This is now your primary run.")
    back, watch = run.get_absolute_url(), partial(state_of, run.pk)
    return perform(request, choose, back=back, done=done, viewer=viewer, watch=watch)


@require_POST
@on_run
def clear_primary(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    clear, done = partial(primaries.clear, viewer, run), _("Your pick is cleared.")
    return perform(request, clear, back=run.get_absolute_url(), done=done)


@on_run
def make_system_primary(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    viewer.require_choice(run)
    picks = systems.foreseen(viewer, run)

    def listed(picks: systems.Picks) -> str:
        return "; ".join(f"{each.board}: #{each.pk}" for each in picks.runs)

    return form_page(
        request,
        viewer,
        bind(request, Form),
        partial(systems.choose, viewer, run),
        back=run.team.get_absolute_url(),
        done=_("These are now your primary runs."),
        title=_("Make the system “{name}” primary?").format(name=run.system),
        intro=_("Its latest run on each board becomes your pick: {runs}.").format(
            runs=listed(picks)
        ),
        warnings=picks.warnings,
        button=_("Pick as primary"),
        watch=lambda: {_("Its runs"): listed(systems.foreseen(viewer, run))},
    )


@require_POST
@on_run
def clear_system_primary(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    clear, done = partial(systems.clear, viewer, run), _("Your picks of this system are cleared.")
    return perform(request, clear, back=run.get_absolute_url(), done=done)


@on_run
def withdraw(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    viewer.require_choice(run)
    return confirm(
        request,
        viewer,
        partial(runs.withdraw, viewer, run),
        back=run.get_absolute_url(),
        title=_("Withdraw {run}?").format(run=run),
        intro=_("It leaves the board, and its place in your quota stays used."),
        button=_("Withdraw"),
        watch=partial(state_of, run.pk),
    )
