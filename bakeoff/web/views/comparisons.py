"""Two runs side by side."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import leaderboards, vectors
from bakeoff.findings import analysis_stored, board_rows, comparison
from bakeoff.models import Evaluation, Ranking, TestSet
from bakeoff.web.shortcuts import in_task, page
from bakeoff.web.views import analyses
from scoring.ranking import Contender

#: The picker offers every primary run, and each board's other runs down to this place.
_CHOICES = 200


@in_task
def compare(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    keys = [request.GET.get(side, "") for side in "ab"]
    chosen = {key: viewer.scored(test_set, key) for key in keys if key}
    names = {key: analyses.name(viewer, scored) for key, scored in chosen.items()}
    choices = _choices(viewer, test_set, names)
    context = analyses.gold_access(viewer, test_set) | {
        "sides": list(zip("ab", keys, strict=True)),
        "choices": choices,
        "can_choose": all(keys) or len({key for runs in choices.values() for key in runs}) > 1,
        "sees_board": viewer.sees_board(test_set.phase),
    }
    if all(keys):
        context |= _compared(viewer, test_set, [(names[key], chosen[key]) for key in keys])
    return page(request, viewer, "analysis/compare.html", tab="boards", **context)


def _compared(
    viewer: Viewer, test_set: TestSet, pair: list[tuple[str, Evaluation]]
) -> dict[str, Any]:
    kind, metric = viewer.task.kind, viewer.task.ranking_metric
    scored = [each for _name, each in pair]
    replicates = vectors.replicates([each.pk for each in scored], metric)
    runs = [Contender(name, each.metrics or {}, replicates.get(each.pk)) for name, each in pair]
    found: dict[str, Any] = {"finding": comparison.compare(kind, metric, *runs)}
    if viewer.sees_gold(test_set):
        found["analysis"] = analysis_stored.of_pair(viewer, test_set, *scored)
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
    return {str(run.pk): _label(viewer, str(run), run.evaluation.metrics) for run in runs}


def _on_boards(viewer: Viewer, test_set: TestSet) -> dict[str, dict[str, str]]:
    views = {Ranking.Runs.ALL: _("Track: {track}")}
    if test_set.phase.is_frozen:
        views[Ranking.Runs.POST_EVALUATION] = _("Track: {track}, post-evaluation")
    groups: dict[str, dict[str, str]] = {_("Baseline and topline"): {}}
    for board in viewer.boards().filter(test_set=test_set):
        for view, heading in views.items():
            group = groups.setdefault(heading.format(track=board.track), {})
            for place, row in enumerate(leaderboards.read(viewer, board, runs=view)["rows"]):
                label = _label(viewer, board_rows.label(row, with_run=True), row["metrics"])
                if row["role"] != "run":
                    groups[_("Baseline and topline")][row["role"]] = label
                elif (row["primary"] or place < _CHOICES) and not viewer.belongs_to(row["team_id"]):
                    group[str(row["id"])] = label
    return groups


def _label(viewer: Viewer, name: str, metrics: Any) -> str:
    metric = viewer.task.metric
    return f"{name} ({board_rows.number(metrics[metric.name], metric)})"
