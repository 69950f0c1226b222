"""Where one run goes wrong, and where all do."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer
from bakeoff.domain import leaderboards
from bakeoff.errors import Forbidden, SignInNeeded
from bakeoff.findings import analysis, analysis_stored, board_rows
from bakeoff.models import Evaluation, TestSet
from bakeoff.web.shortcuts import in_task, page
from bakeoff.web.views import boards


@in_task
def of_run(request: HttpRequest, viewer: Viewer, phase: str, corpus: str, key: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    scored = viewer.scored(test_set, key)
    context = gold_access(viewer, test_set)
    if context["sees_gold"]:
        context["analysis"] = analysis_stored.of_run(viewer, test_set, scored)
    metrics = [m for m in viewer.task.kind.metrics if m.headline or m == viewer.task.metric]
    context |= {"key": key, "scored": scored, "name": name(viewer, scored), "metrics": metrics}
    return page(request, viewer, "analysis/run.html", tab="boards", **context)


@in_task
def of_board(request: HttpRequest, viewer: Viewer, **slugs: str) -> HttpResponse:
    board = viewer.board(**slugs)
    if not viewer.sees_board(board.phase):
        return boards.hidden(request, viewer, board)
    runs = [row["id"] for row in board_rows.runs(leaderboards.read(viewer, board))]
    top = runs[: analysis.MOST_RUNS]
    context = gold_access(viewer, board.test_set) | {"count": len(top), "total": len(runs)}
    if context["sees_gold"]:
        context["analysis"] = analysis_stored.of_all(viewer, board.test_set, top)
    context |= boards.frame(request, viewer, board, "board-errors")
    return page(request, viewer, "analysis/board.html", **context)


def name(viewer: Viewer, scored: Evaluation) -> str:
    """What this viewer may call a run, the baseline or the topline."""
    if scored.submission is None:
        return board_rows.role_name(scored.role)
    names = leaderboards.names(viewer, scored.submission)
    return board_rows.full_name(names.team, names.run)


def gold_access(viewer: Viewer, test_set: TestSet) -> dict[str, Any]:
    """Whether the gold is open to the viewer and, for analysis/locked.html, what would open it."""
    context: dict[str, Any] = {"test_set": test_set, "sees_gold": False}
    try:
        viewer.require_gold(test_set)
    except SignInNeeded:
        context["needs_account"] = True
    except Forbidden as refusal:
        context["obstacle"] = str(refusal)
    else:
        context["sees_gold"] = True
    return context | {"needs_licence": not viewer.has_licence(test_set.corpus)}
