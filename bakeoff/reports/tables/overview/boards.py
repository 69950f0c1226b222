"""One board as a table for the results page, the exports and the paper."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from django.utils.text import slugify
from django.utils.translation import gettext as _

from bakeoff.models import Board, Ranking
from bakeoff.reports import numbers
from bakeoff.reports.tables import answers, board_rows, fields
from bakeoff.reports.tables.fields import Field
from bakeoff.reports.tables.overview import methods
from bakeoff.reports.tables.overview.standings import RankedBoard
from bakeoff.reports.tables.sheet import BLANK, MISSING, Cell, Column, Sheet, score, words
from scoring import Metric
from scoring.document import Row
from scoring.significance.methods import method_named


def table(ranked: RankedBoard, limit: int | None = None, *, alone: bool = False) -> Sheet:
    """The board, a band for each group. `limit` keeps only so many of the best runs.

    One that stands `alone`, with no page or paper around it, names its phase.
    """
    board = ranked.board
    kept = {run["id"] for run in ranked.runs[:limit]}
    rows = [row for row in ranked.document["rows"] if row["role"] != "run" or row["id"] in kept]
    title, runs = [name(board)], ranked.document["runs"]
    if alone:
        title.insert(0, ranked.place.phase.name)
    if runs != Ranking.Runs.PRIMARY:
        title.append(_("All runs") if runs == Ranking.Runs.ALL else _("Post-evaluation runs"))
    path = ["boards", board.track.slug, board.corpus.slug]
    if category := ranked.document.get("category"):
        title.append(category)
        path.append(slugify(category))
    note = f"{answers.filter_note(ranked.document)} {methods.of_board(ranked)}".lstrip()
    if len(kept) < len(ranked.runs):
        cut = _("These are the best {shown} of {count} runs; the leaderboard has them all.")
        note = f"{cut.format(shown=len(kept), count=len(ranked.runs))} {note}"
    return replace(
        fields.lay_out(_fields(ranked, rows, alone=alone), rows, banded=True),
        name="/".join(path),
        title=" · ".join(title),
        note=note,
        board=board.slugs,
    )


def name(board: Board) -> str:
    place = board.place
    return f"{place.corpus} · {place.track}"


def _fields(ranked: RankedBoard, rows: Sequence[Row], *, alone: bool) -> list[Field]:
    """Scripts read the spreadsheet, so its headings and their order stay.

    Answers come last. A page or a paper has a table of systems for them.
    """
    metric, document = ranked.metric, ranked.document
    spans = (row["rank_range"] for row in rows if row["rank_range"])
    before = [
        fields.rank(metric),
        Field(words(_("Team")), lambda row: Cell(board_rows.label(row))),
        Field(words(_("Run")), partial(_run, ranked.board)).but(minor=True),
    ]
    after = [
        fields.group(),
        fields.rank_range().but(detail=all(best == worst for best, worst in spans)),
        *ends(metric),
        fields.beats_baseline(metric).but(label=_("Beats the baseline"), description=""),
        fields.stored("received_at", words(_("Received"))).but(detail=True),
        constant(_("Signature"), document["signature"]),
        # Where all runs are primary, or none is, the mark tells a reader nothing.
        fields.answer("primary", _("Primary")).but(detail=document["runs"] != Ranking.Runs.ALL),
        *map(constant, (_("Phase"), _("Track"), _("Corpus")), map(str, ranked.place)),
        *([constant(_("Category"), document["category"])] if "category" in document else []),
    ]
    taken = {each.column.label for each in before + after}
    asked = [each.but(detail=not alone) for each in answers.columns(document)]
    return [*before, *apart(_scores(ranked), taken), *after, *apart(asked, taken)]


def apart(named: Sequence[Field], taken: set[str]) -> Iterator[Field]:
    """An organizer may label a score "Rank", or two alike, but a script finds columns by label."""
    for each in named:
        label, numbered = each.column.label, (f"{each.column.label} ({n})" for n in count(2))
        while label in taken:
            label = next(numbered)
        taken.add(label)
        yield each.but(label=label)


def _scores(ranked: RankedBoard) -> list[Field]:
    """Every metric. Beside those shown stands the uncertainty that the groups rest on."""
    rubric, rivals = ranked.rubric, ranked.runs if len(ranked.runs) > 1 else []
    by_margins = method_named(ranked.document["significance"]).uses_margins
    shown: dict[str | None, Field] = {}
    for metric in board_rows.shown_metrics(rubric, ranked.metric):
        shown[metric.name] = fields.score(metric, rivals)
        if by_margins and (margin := rubric.margins.get(metric.name)):
            shown[margin] = fields.score(rubric.metric(margin))
        elif metric == ranked.metric and not by_margins:
            shown[None] = span(metric)
    rest = (metric for metric in rubric.metrics if metric.name not in shown)
    return [*shown.values(), *(fields.score(metric).but(detail=True) for metric in rest)]


def _run(board: Board, row: Row) -> Cell:
    if "id" not in row:
        return BLANK
    return Cell(row["name"], url=board.phase.task.address_of_run(row["id"]))


def span(metric: Metric) -> Field:
    """The interval, as narrow as it can be written."""

    def cell(row: Row) -> Cell:
        texts = [numbers.score(end, metric) for end in row["interval"] or ()]
        if texts and numbers.MINUS in texts[1]:  # A dash would read as one more minus.
            return Cell(numbers.interval(row["interval"], metric))
        return Cell(numbers.DASH.join(texts)) if texts else MISSING

    column = Column(_("95% interval"), _("The interval of the score before it."))
    return Field(column, cell)


def ends(metric: Metric) -> list[Field]:
    """The interval, for a spreadsheet."""
    return [_end(_("Interval from"), 0, metric), _end(_("Interval to"), 1, metric)]


def _end(label: str, at: int, metric: Metric) -> Field:
    return fields.stored(
        "interval", Column(label, detail=True), lambda both: score(both[at], metric)
    )


def constant(label: str, text: str) -> Field:
    return Field(words(label), lambda row: Cell(text)).but(detail=True)
