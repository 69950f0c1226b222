"""A leaderboard document set as a table, for pages and the offline report alike.

Only what the document holds is searched or sorted, so a hidden name decides nothing.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.fields import Column, columns
from scoring.document import Document, Row
from scoring.rubric import Rubric


@dataclass(frozen=True)
class Header:
    column: Column
    #: "ascending" or "descending" on the column that orders the table, else empty.
    order: str
    #: The `sort` that a click asks for.
    next_sort: str


@dataclass(frozen=True)
class Line:
    row: Row
    name: str
    link: str
    #: For each column after the name: its text, its style, and whether it is the best.
    cells: list[tuple[str, str, bool]]


@dataclass
class Band:
    """The rows of one group, or rows that stand outside any."""

    group: int | None
    lines: list[Line] = field(default_factory=list)


class BoardView:
    """`sort` is a column's key, for its own order, or that with "-" before it, for the reverse."""

    def __init__(
        self,
        document: Document,
        rubric: Rubric,
        *,
        everything: bool = False,
        sort: str = "",
        search: str = "",
    ) -> None:
        found = columns(document, rubric, everything=everything)
        self._by = next((each for each in found if each.key == sort.removeprefix("-")), found[0])
        self._reverse = sort == f"-{self._by.key}"
        self._banded = self._by.key in ("rank", "group", document["metric"]) and not self._reverse
        self._columns = [each for each in found if not (self._banded and each.key == "group")]
        self.rows = self._sorted(_matching(document["rows"], search))

    @property
    def headers(self) -> list[Header]:
        order = "descending" if self._by.descending != self._reverse else "ascending"
        return [
            Header(each, order, each.key if self._reverse else f"-{each.key}")
            if each is self._by
            else Header(each, "", each.key)
            for each in self._columns
        ]

    def bands(self, rows: Sequence[Row], link: Callable[[Row], str]) -> list[Band]:
        """These of its rows, ready to show. Groups are bands only while they are in rank order."""
        bands: list[Band] = []
        last, end = {row["group"]: at for at, row in enumerate(rows) if row["role"] == "run"}, 0
        for at, row in enumerate(rows):
            if at == end:
                end = 1 + (last[row["group"]] if row["role"] == "run" else at)
                end = end if self._banded else len(rows)
                bands.append(Band(row["group"] if self._banded else None))
            texts = ((each.text(row), each) for each in self._columns[2:])
            competes = row["role"] == "run"
            cells = [(text, each.style, competes and text == each.best) for text, each in texts]
            bands[-1].lines.append(Line(row, board_rows.label(row), link(row), cells))
        return bands

    def _sorted(self, rows: list[Row]) -> list[Row]:
        if self._banded:
            return rows
        if self._by.key == "rank":
            return rows[::-1]
        value = self._by.value
        known = (row for row in rows if value(row) is not None)
        ordered = sorted(known, key=value, reverse=self._by.descending != self._reverse)
        return ordered + [row for row in rows if value(row) is None]


def _matching(rows: list[Row], search: str) -> list[Row]:
    """The runs whose names hold every word searched for."""
    words = board_rows.folded(search).split()
    if not words:
        return rows
    named = ((row, board_rows.search_key(row)) for row in rows)
    return [row for row, name in named if all(word in name for word in words)]
