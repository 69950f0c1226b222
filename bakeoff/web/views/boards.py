"""Leaderboards."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.evaluation import halvings
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.questions.shown import filtered, filters_in
from bakeoff.models import Board, Ranking, Submission, Version
from bakeoff.reports import charts, exports
from bakeoff.reports.comparison import matrix
from bakeoff.reports.tables import board_rows, rules
from bakeoff.reports.tables.page import BoardView
from bakeoff.web.shortcuts import in_task, page, paginate
from bakeoff.web.views import answers
from scoring.document import Document, Row
from scoring.significance.halves import Halves

#: How many post-evaluation runs are shown beneath the official results.
_LATER_RUNS = 10


@in_task
def most_fitting(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Of the boards on view: one with runs, of the latest open phase, with the viewer's team."""
    runs = Submission.objects.filter(
        entry__board=OuterRef("pk"), standing=Submission.Standing.COUNTED
    )
    boards = viewer.boards().annotate(
        used=Exists(runs), own=Exists(runs.filter(entry__team=viewer.team))
    )
    visible = [board for board in boards if viewer.sees_board(board.phase)]
    if not visible:
        return page(request, viewer, "boards/none.html", tab="boards", hidden=bool(boards))
    return redirect(max(visible, key=lambda b: (b.used, b.phase.has_opened(), b.phase.pk, b.own)))


@in_task
def detail(request: HttpRequest, viewer: Viewer, **slugs: str) -> HttpResponse:
    board = viewer.board(**slugs)
    if not viewer.sees_board(board.phase):
        return hidden(request, viewer, board)
    if board.lags and request.headers.get("HX-Trigger") == f"revision-{board.ranked_revision}":
        return HttpResponse(status=204)  # The page that asks is still the latest.
    query = request.GET
    runs, method = query.get("runs") or "primary", query.get("significance", "")
    category = query.get("category", "")
    document = reading.leaderboard(viewer, board, runs=runs, method=method, category=category)
    rubric = reading.rubric_of(board, runs)
    search, everything = query.get("q", "").strip()[:200], query.get("columns") == "all"
    link, sort = partial(_link, board), query.get("sort", "")
    narrowed = filtered(document, filters_in(query))
    shown = BoardView(narrowed, rubric, link, everything=everything, sort=sort, search=search)
    rows = paginate(request, shown.rows)
    view = {name: query[name] for name in ("runs", "significance", "category") if query.get(name)}
    view |= answers.in_address(request)
    context = {
        "document": document,
        "count": len(board_rows.runs(document)),
        "page": rows,
        "table": shown.table(list(rows)),
        "search": search,
        "everything": everything,
        "has_more_columns": not all(metric.headline for metric in rubric.metrics),
        "methods": [(each, rules.method_name(each)) for each in rubric.significance],
        "rubric": rubric,
        **_tests(board, document),
        "disputes": _disputes(viewer, board, document) if narrowed is document else [],
        "compare": _comparison(board, document),
        "kept": [(name, query[name]) for name in (*view, "columns", "sort") if name in query],
        **answers.filters(request, viewer, board.phase, document, narrowed),
        "formats": exports.LABELS.items(),
        "export_query": f"?{urlencode(view)}" if view else "",
        "is_public": Viewer(AnonymousUser(), viewer.task).sees_board(board.phase),
    }
    framed = frame(request, viewer, board)
    if "categories" in document:
        framed["switches"].append((_("Category"), _categories(request, document)))
    if not search and narrowed is document and rows.number == 1:
        context |= _findings(viewer, board, document)
    return page(request, viewer, "boards/board.html", **framed, **context)


def hidden(request: HttpRequest, viewer: Viewer, board: Board) -> HttpResponse:
    """The refusal of a board, with the way to the others."""
    context = frame(request, viewer, board) | {"sees_own": viewer.sees_own_scores(board.phase)}
    response = page(request, viewer, "boards/hidden.html", **context)
    response.status_code = 403
    return response


def frame(
    request: HttpRequest, viewer: Viewer, board: Board, route: str = "board"
) -> dict[str, Any]:
    """What boards/frame.html needs. Each switch leads to the nearest board with its choice."""
    boards = list(viewer.boards())
    kept = {k: request.GET[k] for k in ("significance", "columns", "sort") if k in request.GET}
    kept |= answers.in_address(request)
    if request.GET.get("runs") == Ranking.Runs.ALL:
        kept["runs"] = Ranking.Runs.ALL

    def link(other: Board) -> str:
        query = dict(kept)
        if "significance" in query and query["significance"] not in other.rubric.significance:
            del query["significance"]
        return reverse(route, args=other.slugs, query=query)

    def nearness(other: Board) -> list[bool]:
        alike = [ours == theirs for ours, theirs in zip(board.slugs, other.slugs, strict=True)]
        return [other.corpus.subtask_id == board.corpus.subtask_id, *alike]

    def choices(
        among: list[Board], key: Callable[[Board], int], name: Callable[[Board], object]
    ) -> list[tuple[object, str, bool]]:
        alike = groupby(sorted(among, key=key), key)
        nearest = [max(group, key=nearness) for _key, group in alike]
        return [(name(b), link(b), b == board) for b in nearest]

    own = [each for each in boards if each.corpus.subtask_id == board.corpus.subtask_id]
    corpora = choices(own, lambda b: b.corpus.pk, lambda b: b.place.corpus)
    if route == "board" and (scope := scopes.beside(board, own)):
        by_system = "?runs=all" if "runs" in kept else ""
        corpora.insert(0, (_("Overall"), scope.get_absolute_url() + by_system, False))
    switches = [
        (_("Phase"), choices(boards, lambda b: b.phase.pk, lambda b: b.place.phase)),
        (_("Track"), choices(boards, lambda b: b.track.pk, lambda b: b.place.track)),
        (_("Subtask"), choices(boards, lambda b: b.corpus.subtask_id, lambda b: b.subtask)),
        (_("Corpus"), corpora),
    ]
    return {"tab": "boards", "board": board, "switches": [s for s in switches if len(s[1]) > 1]}


def _categories(request: HttpRequest, document: Document) -> list[tuple[str, str, bool]]:
    kept = {key: request.GET[key] for key in request.GET if key not in ("category", "page")}
    chosen = document.get("category", "")
    return [
        (
            name or _("All items"),
            f"?{urlencode(kept | ({'category': name} if name else {}))}",
            name == chosen,
        )
        for name in ("", *document["categories"])
    ]


def _tests(board: Board, document: reading.Leaderboard) -> dict[str, object]:
    """How its runs are tested, and whether a program is still at work on any of its rows."""
    version = reading.version_of(board, document["runs"])
    runs = (row.get("id") for row in document["rows"])
    is_halving = awaits_halves(document["significance"], [version], runs)
    is_final = not is_halving and not document["updating"]
    rubric = reading.rubric_of(board, document["runs"])
    return {"is_halving": is_halving, **rules.beneath(document, rubric, is_final=is_final)}


def awaits_halves(method: str, versions: Iterable[Version], runs: Iterable[int | None]) -> bool:
    """Whether a program is still at work on the intervals of any of these runs."""
    if method != Halves.name:
        return False
    waiting = halvings.unfinished().filter(evaluation__version__in=versions)
    return not set(waiting.values_list("evaluation__submission", flat=True)).isdisjoint(runs)


def _disputes(viewer: Viewer, board: Board, document: Document) -> list[tuple[str, int]]:
    """Each other method that gives some runs another verdict, with their number."""
    shown = document["significance"] if board_rows.tested(document) else None
    others = [each for each in board.rubric.significance if shown and each != shown]
    read = partial(reading.leaderboard, viewer, board, category=document.get("category", ""))
    counts = (
        (each, matrix.disputed(document, read(method=each, with_answers=False)))
        for each in (others if board_rows.is_primary(document) else [])
    )
    return [(method, count) for method, count in counts if count]


def _comparison(board: Board, document: Document, **runs: int) -> str:
    """The address that compares runs by the method of this view, and leads back to it.

    A category has none: a comparison is on all the items, and could contradict its board.
    """
    if "category" in document:
        return ""
    task, phase, track, corpus = board.slugs
    query: dict[str, Any] = {**runs, "track": track}
    if document["significance"] in {*board.rubric.significance} - {board.method}:
        query["significance"] = document["significance"]
    return reverse("compare", args=[task, phase, corpus], query=query)


def _findings(viewer: Viewer, board: Board, document: reading.Leaderboard) -> dict[str, Any]:
    """What stands beneath the table: charts, and on a frozen board the runs that came later."""
    rubric = reading.rubric_of(board, document["runs"])
    history = None if "category" in document else document
    if history and board_rows.is_primary(document):
        history = reading.leaderboard(viewer, board, runs=Ranking.Runs.ALL, with_answers=False)
    found: dict[str, Any] = {
        "figures": charts.inline(document, rubric, history),
        "matrix": matrix.of_board(
            document, lambda a, b: _comparison(board, document, a=a["id"], b=b["id"])
        ),
    }
    if history and board.phase.is_frozen and document["runs"] != Ranking.Runs.POST_EVALUATION:
        later = reading.leaderboard(viewer, board, runs=Ranking.Runs.POST_EVALUATION)
        if runs := board_rows.runs(later):
            version = board.test_set.version_for(post_evaluation=True)
            shown = BoardView(later, version.rubric, partial(_link, board))
            found["later"] = shown.table(runs[:_LATER_RUNS])
            found["later_signature"] = later["signature"]
            found["later_count"] = len(runs)
    return found


def _link(board: Board, row: Row) -> str:
    if row["role"] == "run":
        return board.phase.task.address_of_run(row["id"])
    task, phase, _track, corpus = board.slugs
    return reverse("analysis", args=[task, phase, corpus, row["role"]])
