"""A subtask's overall ranking."""

from collections.abc import Callable
from typing import cast

from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards.overall import reading, scopes
from bakeoff.domain.leaderboards.overall.scopes import Scope
from bakeoff.domain.questions import shown
from bakeoff.models import Board, Phase, Subtask, Track
from bakeoff.reports import exports
from bakeoff.reports.charts import overall as charts
from bakeoff.reports.tables.overview import RankedOverall, methods, overall
from bakeoff.responses import attachment
from bakeoff.web.shortcuts import in_task, page, paginate
from bakeoff.web.views import answers
from bakeoff.web.views.boards import awaits_halves

#: A choice's name and address, and whether it is the current one.
_Choice = tuple[str, str, bool]


@in_task
def detail(
    request: HttpRequest, viewer: Viewer, phase: str, track: str, subtask: str
) -> HttpResponse:
    scope = scopes.find(viewer, phase, track, subtask)
    board, boards = scope.first, list(viewer.boards())
    view = {"runs": "all"} if request.GET.get("runs") == "all" else {}
    view |= answers.in_address(request)
    query = f"?{urlencode(view)}" if view else ""
    same_phase = [each for each in boards if each.phase == board.phase]
    has_subtasks = len({each.corpus.subtask for each in same_phase}) > 1
    context = {
        "tab": "boards",
        "phase": board.phase,
        "subject": [*board.place[:2], *[board.subtask] * has_subtasks],
        "switches": _switches(scope, boards, query),
        "corpora": [
            each
            for each in same_phase
            if (each.track, each.corpus.subtask) == (board.track, board.corpus.subtask)
        ],
    }
    if not viewer.sees_board(board.phase):
        response = page(request, viewer, "overall/hidden.html", **context)
        response.status_code = 403
        return response
    ranked = _read(request, viewer, scope)
    narrowed = _narrowed(request, ranked)
    rows = paginate(request, narrowed.document["rows"])
    context |= {
        "ranked": ranked,
        "document": ranked.document,
        "is_halving": _is_halving(ranked),
        "page": rows,
        "table": overall.for_page(ranked, list(rows)),
        "unentered": methods.unentered(ranked),
        "figures": charts.inline(ranked)
        if rows.number == 1 and "filters" not in narrowed.document
        else {},
        **answers.filters(request, viewer, board.phase, ranked.document, narrowed.document),
        "formats": exports.LABELS.items(),
        "slugs": scope.slugs,
        "query": query,
    }
    return page(request, viewer, "overall/ranking.html", **context)


@in_task
def export(
    request: HttpRequest, viewer: Viewer, phase: str, track: str, subtask: str, format: str
) -> HttpResponse:
    ranked = _read(request, viewer, scopes.find(viewer, phase, track, subtask))
    return attachment(
        exports.overall(_narrowed(request, ranked), format), exports.MEDIA_TYPES[format]
    )


def _read(request: HttpRequest, viewer: Viewer, scope: Scope) -> RankedOverall:
    runs = request.GET.get("runs") or "primary"
    return RankedOverall(scope, reading.leaderboard(viewer, scope, runs=runs))


def _narrowed(request: HttpRequest, ranked: RankedOverall) -> RankedOverall:
    return RankedOverall(
        ranked.scope, shown.filtered(ranked.document, shown.filters_in(request.GET))
    )


def _is_halving(ranked: RankedOverall) -> bool:
    versions = [board.test_set.version for board in ranked.scope.boards]
    rows = cast(list[reading.OverallRow], ranked.runs)
    runs = (run for row in rows for run in row["run_ids"].values())
    return awaits_halves(ranked.document["significance"], versions, runs)


def _switches(scope: Scope, boards: list[Board], query: str) -> list[tuple[str, list[_Choice]]]:
    """Each choice leads to the nearest overall ranking, or to a board where it has none."""
    addresses = {tuple(each.slugs): each.get_absolute_url() for each in scopes.among(boards)}

    def slugs(board: Board) -> tuple[str, ...]:
        return (*board.slugs[:3], board.corpus.subtask.slug)

    def nearness(board: Board) -> list[bool]:
        return [ours == theirs for ours, theirs in zip(scope.slugs, slugs(board), strict=True)]

    def choices(part: Callable[[Board], Phase | Track | Subtask]) -> list[_Choice]:
        nearest: dict[int, Board] = {}
        for board in sorted(boards, key=nearness, reverse=True):
            nearest.setdefault(part(board).pk, board)
        return [
            (
                part(board).name,
                addresses.get(slugs(board), board.get_absolute_url()) + query,
                all(nearness(board)),
            )
            for _pk, board in sorted(nearest.items())
        ]

    switches = [
        (_("Phase"), choices(lambda board: board.place.phase)),
        (_("Track"), choices(lambda board: board.place.track)),
        (_("Subtask"), choices(lambda board: board.subtask)),
    ]
    return [(title, found) for title, found in switches if len(found) > 1]
