"""Where one run goes wrong, and where all do."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.errors import Forbidden, SignInNeeded
from bakeoff.models import Board, Evaluation
from bakeoff.reports.comparison import analysis, analysis_stored, pairs
from bakeoff.reports.tables import board_rows
from bakeoff.web.shortcuts import in_task, page
from bakeoff.web.views import boards


@in_task
def of_run(request: HttpRequest, viewer: Viewer, phase: str, corpus: str, key: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    (scored,) = viewer.scored(test_set, key)
    board = pairs.board_of(viewer, test_set, [scored])
    context = gold_access(viewer, board, [scored])
    if context["may_analyse"]:
        context["analysis"] = analysis_stored.of_run(viewer, board, scored)
    rubric = scored.version.rubric
    context |= {
        "key": key,
        "scored": scored,
        "name": pairs.name(viewer, scored),
        "rubric": rubric,
        "metrics": [m for m in rubric.metrics if m.headline or m.name == board.metric.name],
    }
    return page(request, viewer, "analysis/run.html", tab="boards", **context)


@in_task
def of_board(request: HttpRequest, viewer: Viewer, **slugs: str) -> HttpResponse:
    board = viewer.board(**slugs)
    if not viewer.sees_board(board.phase):
        return boards.hidden(request, viewer, board)
    runs = [row["id"] for row in board_rows.runs(reading.leaderboard(viewer, board))]
    top = runs[: analysis.MOST_RUNS]
    context = gold_access(viewer, board) | {"count": len(top), "total": len(runs)}
    if context["may_analyse"]:
        context["analysis"] = analysis_stored.of_all(viewer, board, top)
    context |= boards.frame(request, viewer, board, "board-errors")
    return page(request, viewer, "analysis/board.html", **context)


def gold_access(viewer: Viewer, board: Board, scored: Sequence[Evaluation] = ()) -> dict[str, Any]:
    """Whether errors can be shown to the viewer and, for analysis/locked.html, what is lacking."""
    test_set, task = board.test_set, viewer.task
    context: dict[str, Any] = {"board": board, "test_set": test_set, "may_analyse": False}
    try:
        viewer.require_gold(test_set)
    except SignInNeeded:
        context["needs_account"] = True
    except Forbidden as refusal:
        context["obstacle"] = str(refusal)
    else:
        version = scored[0].version if scored else test_set.version
        context["may_analyse"] = task.is_scorable
        context["by_newer_scorer"] = (
            task.is_scorable and task.kind.version != version.scorer_version
        )
    return context | {"needs_licence": not viewer.has_licence(test_set.corpus)}
