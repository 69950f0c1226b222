"""Reads a table with a run, perhaps an item, and scores in each row."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from scoring.errors import InputError
from scoring.files import File, read_text, single
from scoring.files.file import shortened
from scoring.files.records import Records, read_records
from scoring.files.records_fields import fold, quoted
from scoring.imported import cells
from scoring.kind import Warn
from scoring.language import gettext as _

RUN, ITEM = "run", "item"
#: The other columns of the table that comes with the runs. They hold no scores.
DESCRIPTIVE = ("team", "name", "track", "primary", "file")
MOST_COLUMNS = 20
LONGEST_NAME = 40

_KEYS = {RUN: RUN, "runid": RUN, ITEM: ITEM, "itemid": ITEM}
#: What a data frame calls its index.
_UNNAMED = re.compile(r"Unnamed: \d+")
_NAME = re.compile(r"\w[^,]*")
#: Three zeros after the mark could be a thousand.
_WHOLE = re.compile(r"#?0*(\d{1,18})(?:[.,]00?)?", re.ASCII)

#: The items' ids, or None if the test set cannot tell them. It is slow, so is asked only if needed.
Ids = Callable[[], Sequence[str] | None]


@dataclass(frozen=True)
class Column:
    name: str
    #: By run, then by the item's place from 0. A value of the whole run is under None.
    values: Mapping[str, Mapping[int | None, float]]

    @property
    def per_item(self) -> bool:
        return all(None not in own for own in self.values.values())


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    #: How many the test set has, or 0 if no row names one.
    items: int


def read_table(file: File, runs: Collection[str], ids: Ids, warn: Warn) -> Table:
    """`runs` are what the column “run” may hold."""
    records = _records(single(file), warn)
    rows = [_tidy(records, at) for at in range(len(records.items))]
    names = _score_names(rows, warn)
    filled = [at for at, row in enumerate(rows) if any(map(row.get, names))]
    named = {at: _run(rows[at], runs, partial(records.place, at)) for at in filled}
    written = {at: item for at in filled if (item := rows[at].get(ITEM, ""))}
    places, count = _places(written, ids(), records.place) if written else ({}, 0)
    columns = []
    for name in names:
        own = {at: cell for at in filled if (cell := rows[at].get(name))}
        values = cells.numbers(name, own, records.place)
        columns.append(_column(name, values, named, places, records.place))
    return Table(columns, count)


def _records(file: File, warn: Warn) -> Records:
    text = read_text(file, warn)
    if not re.search(r"\brun(\b|_?id)", text, re.IGNORECASE):
        raise _no_table()
    records = read_records(text, file.name, _KEYS)
    if records.plain:  # With no telling name, a header with spaces in it passes for prose.
        records = read_records(text, f"{file.name}.csv", _KEYS)
    if not records.items:
        raise InputError(_("The table has no rows under its header."))
    first = records.items[0]
    if not isinstance(first, dict) or RUN not in (_KEYS.get(fold(name)) for name in first):
        raise _no_table()
    return records


def _no_table() -> InputError:
    return InputError(
        _(
            "The file is not a table with the column “run”. Send CSV, TSV, Excel or JSON Lines "
            "with a header such as “run,rating” or “run,item,rating”."
        )
    )


def _tidy(records: Records, at: int) -> dict[str, str]:
    """A row's cells as text, by their columns' tidied names."""
    record: Any = records.items[at]
    if not isinstance(record, dict):
        message = _("{place} is not a record with named fields.")
        raise InputError(message.format(place=records.place(at)))
    row = {}
    for written, cell in record.items():
        if (name := _name(written)) in row:
            message = _("The header repeats {names}. Give each column its own name.")
            raise InputError(message.format(names=quoted([name])))
        if name:
            # An item's id may well be “NA” or “none”.
            row[name] = str(cell).strip() if name == ITEM and cell else cells.text(cell)
    return row


@lru_cache(maxsize=256)
def _name(written: str) -> str:
    """A column's name, or nothing for one that is passed over."""
    name = _KEYS.get(fold(written)) or " ".join(written.split())
    return "" if _UNNAMED.fullmatch(name) or fold(name) in DESCRIPTIVE else name


def _score_names(rows: Sequence[Mapping[str, str]], warn: Warn) -> list[str]:
    """Those of the columns that hold any number."""
    names = dict.fromkeys(name for row in rows for name in row if name not in (RUN, ITEM))
    numeric = {name for row in rows for name, cell in row.items() if cells.is_number(cell)}
    kept = [name for name in names if name in numeric]
    left_out = [name for name in names if name not in numeric]
    if not kept:
        message = _("No column holds a score. Besides the runs and items, it has: {names}.")
        raise InputError(message.format(names=quoted(left_out)))
    _check_names(kept)
    if left_out:
        message = _("These columns hold no number, and are left out: {names}.")
        warn(message.format(names=quoted(left_out)))
    return kept


def _check_names(names: Sequence[str]) -> None:
    if len(names) > MOST_COLUMNS:
        raise too_many_columns()
    folded = [*map(fold, names)]
    if alike := [name for name in names if folded.count(fold(name)) > 1]:
        message = _("The header repeats {names}. Give each column its own name.")
        raise InputError(message.format(names=quoted(alike)))
    for name in names:
        if len(name) > LONGEST_NAME or not name.isprintable() or not _NAME.fullmatch(name):
            message = _(
                "Rename the column “{name}”. A name begins with a letter or a digit, has no comma, "
                "and is at most {limit} characters long."
            )
            raise InputError(message.format(name=shortened(name), limit=LONGEST_NAME))


def too_many_columns() -> InputError:
    message = _("A test set can have at most {limit} imported columns.")
    return InputError(message.format(limit=MOST_COLUMNS))


def _whole(written: str) -> str:
    """A whole number without what a spreadsheet or a page adds to it."""
    found = _WHOLE.fullmatch(written)
    return found[1] if found else written


def _run(row: Mapping[str, str], runs: Collection[str], place: Callable[[], str]) -> str:
    written = row.get(RUN, "")
    if not written:
        raise InputError(_("{place} has scores but names no run.").format(place=place()))
    if (run := _whole(written).lower()) not in runs:
        message = _(
            "{place}: this test set has no run “{run}”. Name each run by its id, as the table in "
            "the download of all runs does."
        )
        raise InputError(message.format(place=place(), run=shortened(written)))
    return run


def _places(
    written: Mapping[int, str], ids: Sequence[str] | None, place: Callable[[int], str]
) -> tuple[dict[int, int], int]:
    """By row, its item's place among all the items; and how many there are."""
    if ids is None:
        ids = sorted(set(written.values()))
    known = {each: at for at, each in enumerate(ids)}
    keys = {row: item if item in known else _whole(item) for row, item in written.items()}
    if not any(each.isdecimal() for each in ids) and known.keys().isdisjoint(keys.values()):
        known = {str(at + 1): at for at in range(len(ids))}
    for row, key in keys.items():
        if key not in known:
            message = _(
                "{place}: this test set has no item “{item}”. "
                "Its items go from “{first}” to “{last}”."
            )
            first, last = (shortened([*known][at]) for at in (0, -1))
            item = shortened(written[row])
            raise InputError(message.format(place=place(row), item=item, first=first, last=last))
    return {row: known[key] for row, key in keys.items()}, len(ids)


def _column(
    name: str,
    values: Mapping[int, float],
    runs: Mapping[int, str],
    items: Mapping[int, int],
    place: Callable[[int], str],
) -> Column:
    found: dict[str, dict[int | None, float]] = {}
    per_item = any(row in items for row in values)
    for row, value in values.items():
        own, item = found.setdefault(runs[row], {}), items.get(row)
        if per_item and item is None:
            message = _("{place} names no item, though other rows of the column “{name}” do.")
        elif item in own and per_item:
            message = _(
                "{place} rates an item of run {run} a second time in the column “{name}”. "
                "Give one value for each run and item, such as the mean of its ratings."
            )
        elif item in own:
            message = _(
                "{place} rates run {run} a second time in the column “{name}”. "
                "Give one row for each run, or name each row's item in a column “item”."
            )
        else:
            own[item] = value
            continue
        raise InputError(message.format(place=place(row), name=name, run=runs[row]))
    return Column(name, found)
