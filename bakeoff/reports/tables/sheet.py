"""A table as plain data, which pages, the terminal and every export format draw alike."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from bakeoff.reports import numbers
from bakeoff.text import is_link
from scoring import Metric
from scoring.document import Row
from scoring.language import gettext as _


@dataclass(frozen=True)
class Cell:
    """`text` is for reading; `value` is the unrounded number behind it, for spreadsheets."""

    text: str = ""
    value: float | None = None
    best: bool = False
    url: str = ""

    @property
    def leads_away(self) -> bool:
        """Whether its `url` is one that a team gave, and not one of the site's."""
        return is_link(self.url)


BLANK, MISSING = Cell(), Cell(numbers.DASH)


@dataclass(frozen=True)
class Column:
    label: str
    description: str = ""
    numeric: bool = True
    #: Too much for a page, so only spreadsheets get it.
    detail: bool = False
    #: A phone leaves it out, so that the scores are in sight.
    minor: bool = False
    #: It qualifies the scores, so a board's page greys it.
    quiet: bool = False
    #: It holds what teams wrote, which may be long.
    prose: bool = False
    #: Where a reader can sort: the `sort` that a click on its heading asks for.
    next_sort: str = ""
    #: "ascending" or "descending", if it orders such a table.
    order: str = ""
    #: Where its heading leads.
    url: str = ""

    @cached_property
    def style(self) -> str:
        """Its cells' classes on a board's page, where a template would be slow to pick them."""
        kind = "number" if self.numeric else "answer" if self.prose else "end"
        return kind + " quiet" * self.quiet


@dataclass(frozen=True)
class Line:
    cells: Sequence[Cell]
    #: A baseline or topline, which does not compete.
    quiet: bool = False
    #: The ranking's row behind it, in a board's table.
    row: Row | None = None


@dataclass(frozen=True)
class Band:
    """Rows that belong together. A rule parts one band from the next."""

    rows: Sequence[Line]
    label: str = ""
    #: On a board, the group that its runs form.
    group: int | None = None


@dataclass(frozen=True)
class Sheet:
    #: Unique in a phase, and safe as a path and as an anchor.
    name: str
    title: str
    columns: Sequence[Column]
    bands: Sequence[Band]
    note: str = ""
    #: What the bands' labels are, as the heading of a spreadsheet's column.
    banded_by: str = ""
    #: Task, phase, track and corpus, if this is a board's table.
    board: Sequence[str] = ()
    #: Task, phase, track and subtask, if this is an overall ranking's.
    overall: Sequence[str] = ()

    @property
    def rows(self) -> list[Line]:
        return [row for band in self.bands for row in band.rows]

    @cached_property
    def stub(self) -> Column:
        """The column that names the rows."""
        return next(column for column in self.columns if not column.numeric)

    def grid(self) -> Iterator[tuple[Band, list[tuple[Line, Iterable[tuple[Column, Cell]]]]]]:
        """Each band and its rows, with every cell beside its column, for a template."""
        for band in self.bands:
            yield band, [(r, zip(self.columns, r.cells, strict=True)) for r in band.rows]

    def printed(self) -> "Sheet":
        """The table for reading: without details, empty bands and columns that say nothing."""
        rows = self.rows
        kept = [
            at
            for at, column in enumerate(self.columns)
            if not column.detail
            and (not rows or any(row.cells[at] not in (MISSING, BLANK) for row in rows))
        ]
        bands = [
            replace(
                band, rows=[Line([r.cells[at] for at in kept], r.quiet, r.row) for r in band.rows]
            )
            for band in self.bands
            if band.rows
        ]
        return replace(self, columns=[self.columns[at] for at in kept], bands=bands)


def words(label: str, description: str = "") -> Column:
    return Column(label, description, numeric=False)


def heading(metric: Metric) -> Column:
    description = _(metric.description)
    if not metric.higher_is_better:
        description = _("{description} Lower is better.").format(description=description).lstrip()
    return Column(_(metric.label), description)


def number(value: float | None, digits: int = 0, *, signed: bool = False) -> Cell:
    return Cell(numbers.fixed(value, digits, signed=signed), value)


def percent(share: float | None, digits: int = 1) -> Cell:
    return MISSING if share is None else Cell(numbers.fixed(share * 100, digits) + "%", share)


def score(value: float | None, metric: Metric, best: float | None = None) -> Cell:
    """A metric's value, marked if it cannot be told from `best` at the precision shown."""
    text = numbers.score(value, metric)
    return Cell(text, value, best=best is not None and text == numbers.score(best, metric))


def advantage(first: float | None, second: float | None, metric: Metric) -> float | None:
    """By how much the first score is better than the second."""
    if first is None or second is None:
        return None
    return first - second if metric.higher_is_better else second - first
