"""A board laid out as a `Sheet`. The page, the exports and the terminal each pick their fields."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from operator import itemgetter
from typing import Any

from bakeoff.reports import numbers
from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.sheet import BLANK, Band, Cell, Column, Line, Sheet, heading
from scoring import Metric
from scoring.document import Row
from scoring.language import gettext as _

#: The keys of the fields that are not scores.
_OWN_KEYS = {"rank", "team", "interval", "group", "rank_range", "beats_baseline", "received"}


@dataclass(frozen=True)
class Field:
    """A column, and what it says of each row."""

    column: Column
    cell: Callable[[Row], Cell]
    #: Its name in an address that sorts by it.
    key: str = ""
    #: What it sorts by. Rows that give None go last.
    value: Callable[[Row], Any] = lambda row: None
    #: Whether its own order, best first, runs from high to low.
    descending: bool = False

    def but(self, **changes: Any) -> "Field":
        """The same cells, in a column with these changes."""
        return replace(self, column=replace(self.column, **changes))


def lay_out(fields: Sequence[Field], rows: Sequence[Row], *, banded: bool = False) -> Sheet:
    """An untitled table. Only rows in rank order can be `banded` by their groups."""
    lines = [Line([f.cell(row) for f in fields], row["role"] != "run", row) for row in rows]
    bands = _bands(rows, lines) if banded else [Band(lines)] * bool(lines)
    return Sheet("", "", [field.column for field in fields], bands)


def _bands(rows: Sequence[Row], lines: Sequence[Line]) -> list[Band]:
    """A row with no group lies in a group's band only if that group's runs are on both sides."""
    runs = [(at, row["group"]) for at, row in enumerate(rows) if row["role"] == "run"]
    last, ends = {group: at for at, group in runs}, {}
    for group, stretch in groupby(runs, itemgetter(1)):
        places = [at for at, _group in stretch]
        ends[places[0]] = last[group] if group else places[-1]
    bands, start = [], 0
    while start < len(rows):
        end = 1 + ends.get(start, start)
        bands.append(Band(lines[start:end], group=rows[start]["group"]))
        start = end
    return bands


def stored(
    key: str, column: Column, show: Callable[[Any], Cell] = Cell, *, descending: bool = False
) -> Field:
    """What a row holds under `key`, or a blank."""

    def cell(row: Row) -> Cell:
        value = row.get(key)
        return BLANK if value is None else show(value)

    return Field(column, cell, key, lambda row: row.get(key), descending)


def rank(metric: Metric) -> Field:
    description = _("The place by {metric}. Equal scores share a rank.")
    return stored("rank", Column(_("Rank"), description.format(metric=_(metric.label))), _ordinal)


def score(metric: Metric, rivals: Iterable[Row] = (), *, plain: bool = False) -> Field:
    """A run is marked if it cannot be told from the best of `rivals` at the precision shown."""
    top = board_rows.best_of(board_rows.scores(rivals, metric), metric) if metric.ranks else None
    best = None if top is None else numbers.score(top, metric, plain=plain)

    def value(row: Row) -> float | None:
        return row["metrics"].get(metric.name)

    def cell(row: Row) -> Cell:
        text = numbers.score(exact := value(row), metric, plain=plain)
        return Cell(text, exact, best=text == best and row["role"] == "run")

    return Field(heading(metric), cell, key_of(metric.name), value, metric.higher_is_better)


def key_of(metric: str) -> str:
    """An organizer may give a score any name, even one that means something else in an address."""
    is_taken = metric in _OWN_KEYS or metric.startswith(("-", "score:", "answer:"))
    return f"score:{metric}" if is_taken else metric


def interval(metric: Metric, *, plain: bool = False) -> Field:
    description = _("How far {metric} might move on other data of the same sort.")
    return stored(
        "interval",
        Column(_("95% interval"), description.format(metric=_(metric.label)), quiet=True),
        lambda ends: Cell(numbers.interval(ends, metric, plain=plain)),
        descending=metric.higher_is_better,
    )


def group() -> Field:
    column = Column(_("Group"), _("Runs in different groups differ significantly."))
    return stored("group", column, _ordinal)


def rank_range() -> Field:
    description = _("The ranks that the run could hold, by uncorrected pairwise tests.")
    return stored(
        "rank_range",
        Column(_("Rank range"), description),
        lambda ends: Cell(numbers.DASH.join(map(str, dict.fromkeys(ends)))),
    )


def beats_baseline(metric: Metric) -> Field:
    description = _("Whether the run has a better {metric} than the baseline and differs from it.")
    return answer("beats_baseline", _("Beats baseline"), description.format(metric=_(metric.label)))


def answer(key: str, label: str, description: str = "") -> Field:
    yes, no = Cell(_("yes")), Cell(_("no"))
    column = Column(label, description, numeric=False, minor=True)
    return stored(key, column, lambda is_so: yes if is_so else no, descending=True)


def _ordinal(place: int) -> Cell:
    return Cell(str(place), place)
