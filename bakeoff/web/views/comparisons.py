"""Two runs side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.errors import Invalid
from bakeoff.models import Board, Evaluation, Ranking, TestSet
from bakeoff.reports import numbers
from bakeoff.reports.comparison import pairs, verdicts
from bakeoff.reports.comparison.errors import Question
from bakeoff.reports.tables import board_rows
from bakeoff.web.shortcuts import in_task, page
from bakeoff.web.views import analyses
from scoring import Metric

#: The picker offers every primary run, and each board's other runs down to this place.
_CHOICES = 200


@in_task
def compare(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    keys = [request.GET.get(side, "") for side in "ab"]
    chosen = list(filter(None, keys))
    scored = viewer.scored(test_set, *chosen)
    board = pairs.board_of(viewer, test_set, scored, request.GET.get("track", ""))
    method = reading.method_of(board, request.GET.get("significance", ""))
    names = (pairs.name(viewer, each) for each in scored)
    choices = _choices(viewer, test_set, dict(zip(chosen, names, strict=True)))
    context = analyses.gold_access(viewer, board, scored) | {
        "sides": list(zip("ab", keys, strict=True)),
        "choices": choices,
        "can_choose": all(keys) or len({key for runs in choices.values() for key in runs}) > 1,
        "sees_board": viewer.sees_board(test_set.phase),
        "other_method": method if method != board.method else "",
        "kept": [
            (key, request.GET[key]) for key in ("track", "significance") if key in request.GET
        ],
    }
    if all(keys):
        context |= _compared(viewer, board, method, scored, analyse=context["may_analyse"])
    return page(request, viewer, "analysis/compare.html", tab="boards", **context)


def _compared(
    viewer: Viewer, board: Board, method: str, scored: Sequence[Evaluation], *, analyse: bool
) -> dict[str, Any]:
    try:
        pair = pairs.pair(viewer, board, *scored)
    except Invalid as refusal:
        return {"incomparable": str(refusal)}
    found: dict[str, Any] = {"finding": verdicts.compare(pair, method)}
    if analyse:
        found |= analyses.analysed(viewer, Question.PAIR, board, [each.pk for each in scored])
    return found


def _choices(
    viewer: Viewer, test_set: TestSet, chosen: Mapping[str, str]
) -> dict[str, dict[str, str]]:
    """Under their headings, the labels of the scores that the viewer may see, by key."""
    groups = {_("Your team"): _own(viewer, test_set)}
    if viewer.sees_board(test_set.phase):
        groups |= _on_boards(viewer, test_set)
    listed = {key for runs in groups.values() for key in runs}
    groups[_("Other runs")] = {key: name for key, name in chosen.items() if key not in listed}
    return {heading: runs for heading, runs in groups.items() if runs}


def _own(viewer: Viewer, test_set: TestSet) -> dict[str, str]:
    if viewer.team is None or not viewer.sees_own_scores(test_set.phase):
        return {}
    runs = viewer.runs().filter(
        entry__team=viewer.team,
        entry__board__test_set=test_set,
        current__state=Evaluation.State.SCORED,
    )
    return {str(run.pk): _label(str(run), run.evaluation.metrics, run.metric) for run in runs}


def _on_boards(viewer: Viewer, test_set: TestSet) -> dict[str, dict[str, str]]:
    views = {Ranking.Runs.ALL: _("Track: {track}")}
    if test_set.phase.is_frozen:
        views[Ranking.Runs.POST_EVALUATION] = _("Track: {track}, post-evaluation")
    groups: dict[str, dict[str, str]] = {_("Baseline and topline"): {}}
    for board in viewer.boards().filter(test_set=test_set):
        metric = board.as_scored.metric  # Every run has it, rated or not.
        for view, heading in views.items():
            group = groups.setdefault(heading.format(track=board.place.track), {})
            for place, row in enumerate(reading.leaderboard(viewer, board, runs=view)["rows"]):
                label = _label(board_rows.label(row, with_run=True), row["metrics"], metric)
                if row["role"] != "run":
                    groups[_("Baseline and topline")].setdefault(row["role"], label)
                elif (row["primary"] or place < _CHOICES) and not viewer.belongs_to(row["team_id"]):
                    group[str(row["id"])] = label
    return groups


def _label(name: str, metrics: Any, metric: Metric) -> str:
    return f"{name} ({numbers.score(metrics.get(metric.name), metric)})"
