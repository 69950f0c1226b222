"""A board to be searched and sorted, for its page and the offline report alike.

Only what the document holds is searched or sorted, so a hidden name decides nothing.
"""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from bakeoff.reports.tables import answers, board_rows, fields
from bakeoff.reports.tables.fields import Field
from bakeoff.reports.tables.sheet import Cell, Column, Sheet, words
from scoring.document import Document, Row
from scoring.rubric import Rubric

Link = Callable[[Row], str]


class BoardView:
    """`sort` is a field's key, for its own order, or that with "-" before it, for the reverse."""

    def __init__(
        self,
        document: Document,
        rubric: Rubric,
        link: Link,
        *,
        everything: bool = False,
        sort: str = "",
        search: str = "",
    ) -> None:
        found = _fields(document, rubric, link, everything)
        self._by = next((each for each in found if each.key == sort.removeprefix("-")), found[0])
        self._reverse = sort == f"-{self._by.key}"
        in_order = ("rank", "group", fields.key_of(document["metric"]))
        self._banded = self._by.key in in_order and not self._reverse
        self._fields = [each for each in found if not (self._banded and each.key == "group")]
        self.rows = self._sorted(_matching(document["rows"], search))

    def table(self, rows: Sequence[Row]) -> Sheet:
        """These of its rows. Groups are bands while they are in rank order, and else a column."""
        return fields.lay_out([*map(self._sortable, self._fields)], rows, banded=self._banded)

    def _sortable(self, field: Field) -> Field:
        if field is not self._by:
            return field.but(next_sort=field.key)
        order = "descending" if field.descending != self._reverse else "ascending"
        return field.but(order=order, next_sort=field.key if self._reverse else f"-{field.key}")

    def _sorted(self, rows: list[Row]) -> list[Row]:
        if self._banded:
            return rows
        if self._by.key == "rank":
            return rows[::-1]
        value = self._by.value
        known = (row for row in rows if value(row) is not None)
        ordered = sorted(known, key=value, reverse=self._by.descending != self._reverse)
        return ordered + [row for row in rows if value(row) is None]


def _fields(document: Document, rubric: Rubric, link: Link, everything: bool) -> list[Field]:
    """Rank and name, then the other fields that hold anything, the ranking metric first."""
    rows, runs = document["rows"], board_rows.runs(document)
    metric = rubric.metric(document["metric"])
    shown = board_rows.shown_metrics(rubric, metric, everything=everything)
    first, *others = (fields.score(each, runs) for each in shown)
    optional = [first, fields.interval(metric), *others]
    optional += [fields.group(), fields.rank_range(), fields.beats_baseline(metric)]
    optional += answers.columns(document)
    if everything or not board_rows.is_primary(document):
        optional.append(_received())
    filled = (each for each in optional if any(each.value(row) is not None for row in rows))
    return [fields.rank(metric), _name(rows, link), *filled]


def _name(rows: Sequence[Row], link: Link) -> Field:
    if any("team" in row for row in rows):
        column = words(_("Team"), _("The team, and the name of its run."))
    else:
        column = words(_("Run"), _("The name of the run's file."))
    return Field(
        column,
        lambda row: Cell(board_rows.label(row), url=link(row)),
        "team",
        board_rows.search_key,
    )


def _received() -> Field:
    def time(row: Row) -> datetime | None:
        stamp = row.get("received_at")
        return datetime.fromisoformat(stamp).astimezone(UTC) if stamp else None

    def cell(row: Row) -> Cell:
        return Cell(f"{when:%Y-%m-%d %H:%M}" if (when := time(row)) else "")

    column = Column(_("Received (UTC)"), _("When the run was uploaded."), quiet=True)
    return Field(column, cell, "received", time, descending=True)


def _matching(rows: list[Row], search: str) -> list[Row]:
    """The runs whose names and answers hold every word searched for."""
    wanted = board_rows.folded(search).split()
    if not wanted:
        return rows
    texts = ((row, _searched(row)) for row in rows)
    return [row for row, text in texts if all(word in text for word in wanted)]


def _searched(row: Row) -> str:
    given = board_rows.folded(" ".join(row.get("answers", {}).values()))
    return f"{board_rows.search_key(row)} {given}"
