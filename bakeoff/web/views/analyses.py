"""Where one run goes wrong, and where all do."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.errors import Forbidden, SignInNeeded, Unavailable
from bakeoff.jobs import building, waiting
from bakeoff.models import Board, Evaluation
from bakeoff.reports.comparison import analysis, errors, pairs
from bakeoff.reports.comparison.errors import Question
from bakeoff.reports.tables import board_rows
from bakeoff.web.shortcuts import in_task, page
from bakeoff.web.views import boards

_PATIENCE_SECONDS = 20


@in_task
def of_run(request: HttpRequest, viewer: Viewer, phase: str, corpus: str, key: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    (scored,) = viewer.scored(test_set, key)
    board = pairs.board_of(viewer, test_set, [scored])
    context = gold_access(viewer, board, [scored])
    if context["may_analyse"]:
        context |= analysed(viewer, Question.RUN, board, [scored.pk])
    rubric = scored.version.rubric
    context |= {
        "key": key,
        "scored": scored,
        "name": pairs.name(viewer, scored),
        "rubric": rubric,
        "metrics": [
            m for m in rubric.metrics if m.headline or m.name == board.as_scored.metric.name
        ],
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
        scored = board.test_set.version.evaluations.filter(state=Evaluation.State.SCORED)
        ids = scored.filter(submission__in=top).order_by("pk").values_list("pk", flat=True)
        context |= analysed(viewer, Question.ALL, board, list(ids))
    context |= boards.frame(request, viewer, board, "board-errors")
    return page(request, viewer, "analysis/board.html", **context)


def analysed(viewer: Viewer, question: Question, board: Board, scored: list[int]) -> dict[str, Any]:
    """The analysis of these evaluations, or why there is none yet."""
    if not scored:
        return {}
    details = {"question": question, "board": board.pk, "scored": scored}
    try:
        stream = waiting.obtain(viewer, building.ANALYSIS, patience=_PATIENCE_SECONDS, **details)
    except Unavailable as refusal:
        return {"may_analyse": False, "unavailable": str(refusal)}
    return {"analysis": errors.read(stream)}


def gold_access(viewer: Viewer, board: Board, scored: Sequence[Evaluation] = ()) -> dict[str, Any]:
    """Whether errors can be shown to the viewer and, for analysis/locked.html, what is lacking."""
    test_set, subtask = board.test_set, board.corpus.subtask
    context: dict[str, Any] = {"board": board, "test_set": test_set, "may_analyse": False}
    if subtask.runs_program:
        return context | {"by_program": True}
    try:
        viewer.require_gold(test_set)
    except SignInNeeded:
        context["needs_account"] = True
    except Forbidden as refusal:
        context["obstacle"] = str(refusal)
    else:
        version = scored[0].version if scored else test_set.version
        context["may_analyse"] = subtask.is_scorable
        context["by_newer_scorer"] = (
            subtask.is_scorable and subtask.kind.version != version.scorer_version
        )
    return context | {"needs_licence": not viewer.has_licence(test_set.corpus)}
