"""One board as a table."""

from collections.abc import Iterable, Sequence

from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.models import Board, Ranking
from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.board_rows import best_of, scores
from bakeoff.reports.tables.overview import methods
from bakeoff.reports.tables.overview.standings import RankedBoard
from bakeoff.reports.tables.sheet import (
    Band,
    Cell,
    Column,
    Line,
    Sheet,
    heading,
    score,
    words,
)
from scoring import Metric
from scoring.document import Row
from scoring.significance.methods import method_named

Field = tuple[Column, list[Cell]]


def table(ranked: RankedBoard, limit: int | None = None, *, alone: bool = False) -> Sheet:
    """The board, a band for each group. `limit` keeps only so many of the best runs.

    One that stands `alone`, with no page or paper around it, names its phase.
    """
    board = ranked.board
    kept = {run["id"] for run in ranked.runs[:limit]}
    rows = [row for row in ranked.document["rows"] if row["role"] != "run" or row["id"] in kept]
    fields = [
        *_names(ranked, rows),
        *_scores(ranked, rows),
        *_groups(rows),
        *_details(ranked, rows),
    ]
    lines = [
        Line([cells[at] for _column, cells in fields], quiet=row["role"] != "run")
        for at, row in enumerate(rows)
    ]
    title, runs = [name(board)], ranked.document["runs"]
    if alone:
        title.insert(0, ranked.place.phase.name)
    if runs != Ranking.Runs.PRIMARY:
        title.append(_("All runs") if runs == Ranking.Runs.ALL else _("Post-evaluation runs"))
    note = methods.of_board(ranked)
    if len(kept) < len(ranked.runs):
        cut = _("These are the best {shown} of {count} runs; the leaderboard has them all.")
        note = f"{cut.format(shown=len(kept), count=len(ranked.runs))} {note}"
    return Sheet(
        f"boards/{board.track.slug}/{board.corpus.slug}",
        " · ".join(title),
        [column for column, _cells in fields],
        _bands(rows, lines),
        note,
        board=board.slugs,
    )


def name(board: Board) -> str:
    place = board.place
    return f"{place.corpus} · {place.track}"


def _bands(rows: Sequence[Row], lines: Sequence[Line]) -> list[Band]:
    """A baseline or topline joins a group only if that group's runs lie on both sides of it."""
    last = {row["group"]: at for at, row in enumerate(rows) if row["role"] == "run"}
    bands, start = [], 0
    while start < len(rows):
        end = 1 + (last[rows[start]["group"]] if rows[start]["role"] == "run" else start)
        bands.append(Band(lines[start:end]))
        start = end
    return bands


def _names(ranked: RankedBoard, rows: Sequence[Row]) -> list[Field]:
    order = _("The place by {metric}. Equal scores share a rank.")
    order = order.format(metric=_(ranked.metric.label))
    runs = [
        Cell(row["name"], url=reverse("run", args=[row["id"]])) if "id" in row else Cell()
        for row in rows
    ]
    return [
        (Column(_("Rank"), order), [_count(row["rank"]) for row in rows]),
        (words(_("Team")), [Cell(board_rows.label(row)) for row in rows]),
        (Column(_("Run"), numeric=False, minor=True), runs),
    ]


def _groups(rows: Sequence[Row]) -> list[Field]:
    spans = [sorted(set(row["rank_range"] or ())) for row in rows]
    group = Column(_("Group"), _("Runs in different groups differ significantly."))
    span = Column(
        _("Rank range"),
        _("The ranks that the run could hold, by uncorrected pairwise tests."),
        detail=all(len(ends) < 2 for ends in spans),
    )
    return [
        (group, [_count(row["group"]) for row in rows]),
        (span, [Cell("–".join(map(str, ends))) for ends in spans]),
    ]


def _count(value: int | None) -> Cell:
    return Cell() if value is None else Cell(str(value), value)


def _scores(ranked: RankedBoard, rows: Sequence[Row]) -> list[Field]:
    """Every metric. Beside those shown stands the uncertainty that the groups rest on."""
    rubric = ranked.rubric
    by_margins = method_named(ranked.document["significance"]).uses_margins

    def field(metric: Metric, *, contested: bool = False, detail: bool = False) -> Field:
        best = best_of(scores(ranked.runs, metric), metric) if contested else None
        cells = [
            score(row["metrics"].get(metric.name), metric, best if row["role"] == "run" else None)
            for row in rows
        ]
        return heading(metric, detail=detail), cells

    fields = {}
    for metric in board_rows.shown_metrics(rubric, ranked.metric):
        fields[metric.name] = field(metric, contested=metric.ranks and len(ranked.runs) > 1)
        if by_margins and (margin := rubric.margins.get(metric.name)):
            fields[margin] = field(rubric.metric(margin))
        elif metric == ranked.metric and not by_margins:
            ends = [[score(end, metric).text for end in row["interval"] or ()] for row in rows]
            column = Column(_("95% interval"), _("The bootstrap interval of the score before it."))
            fields["interval"] = column, [Cell("–".join(pair) or "–") for pair in ends]
    rest = [field(metric, detail=True) for metric in rubric.metrics if metric.name not in fields]
    return [*fields.values(), *rest]


def _details(ranked: RankedBoard, rows: Sequence[Row]) -> list[Field]:
    """What a spreadsheet holds besides. Of these, the two verdicts are printed too."""
    answers: dict[object, str] = {True: _("yes"), False: _("no"), None: ""}
    ends = [row["interval"] or (None, None) for row in rows]

    def detail(label: str, texts: Iterable[str]) -> Field:
        return Column(label, numeric=False, detail=True), [Cell(text) for text in texts]

    def answer(label: str, key: str, *, is_detail: bool = False) -> Field:
        column = Column(label, numeric=False, detail=is_detail, minor=True)
        return column, [Cell(answers[row.get(key)]) for row in rows]

    titles = (_("Phase"), _("Track"), _("Corpus"))
    return [
        (Column(_("Interval from"), detail=True), [score(e[0], ranked.metric) for e in ends]),
        (Column(_("Interval to"), detail=True), [score(e[1], ranked.metric) for e in ends]),
        answer(_("Beats the baseline"), "beats_baseline"),
        detail(_("Received"), (row.get("received_at", "") for row in rows)),
        detail(_("Signature"), [ranked.document["signature"]] * len(rows)),
        # Where all runs are primary, or none is, the mark tells a reader nothing.
        answer(_("Primary"), "primary", is_detail=ranked.document["runs"] != Ranking.Runs.ALL),
        *(
            detail(title, [str(part)] * len(rows))
            for title, part in zip(titles, ranked.place, strict=True)
        ),
    ]
