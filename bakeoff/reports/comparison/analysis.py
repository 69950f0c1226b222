"""A kind's views, made ready for templates/analysis/views.html."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic import ConfigDict, with_config

from scoring.analysis import Examples, Table, Value, View

#: What every run misses is sought among this many of a board's top runs.
MOST_RUNS = 24


@dataclass(frozen=True)
class Grid:
    """A table whose cells are text, each with whether its column holds numbers."""

    title: str
    note: str
    headers: list[tuple[str, bool]]
    rows: list[list[tuple[str, bool]]]


@with_config(ConfigDict(coerce_numbers_to_str=True))
@dataclass(frozen=True)
class Analysis:
    tables: list[Grid]
    examples: list[Examples]

    def __bool__(self) -> bool:
        return bool(self.tables or self.examples)

    @property
    def side_by_side(self) -> bool:
        """Whether there are tables to pair, each narrow enough for half a page."""
        return len(self.tables) > 1 and all(len(table.headers) <= 5 for table in self.tables)


def present(views: Sequence[View]) -> Analysis:
    return Analysis(
        [_grid(view) for view in views if isinstance(view, Table)],
        [_plain(view) for view in views if isinstance(view, Examples) and view.items],
    )


def _plain(examples: Examples) -> Examples:
    """A kind may give any mapping as a legend, and not all of them can be stored."""
    return replace(examples, legend=dict(examples.legend))


def _grid(table: Table) -> Grid:
    numeric = [
        any(isinstance(row[at], int | float) for row in table.rows)
        for at in range(len(table.columns))
    ]
    rows = [list(zip(map(_text, row), numeric, strict=True)) for row in table.rows]
    return Grid(table.title, table.note, list(zip(table.columns, numeric, strict=True)), rows)


def _text(cell: Value) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, str):
        return cell
    return f"{cell:z,.3f}" if isinstance(cell, float) else f"{cell:,}"
