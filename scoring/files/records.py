"""From text to records, whichever of JSON Lines, JSON, CSV, TSV and plain lines it is in."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from scoring.files import records_csv, records_json
from scoring.files.records_fields import check_count, fold, is_id
from scoring.language import gettext as _


@dataclass(frozen=True)
class Records:
    """A file's items. Each is a dict of named fields, or a bare value such as a line of text."""

    items: list[Any]
    #: The line that each item starts on. Items inside one JSON value have none.
    lines: list[int] | None = None
    #: The items' keys, when the file is one JSON object from id to item.
    keys: list[str] | None = None
    #: The file is plain text, and the items are its lines.
    plain: bool = False
    #: Each item's number in the file, where some are left out.
    numbers: list[int] | None = None

    def __post_init__(self) -> None:
        check_count(len(self.items))

    def place(self, index: int) -> str:
        """Where to find an item, as the start of a message."""
        if self.lines:
            return _("Line {line}").format(line=self.lines[index])
        return _("Item {number}").format(number=self.numbers[index] if self.numbers else index + 1)

    def only(self, places: Sequence[int]) -> "Records":
        lines = self.lines and [self.lines[at] for at in places]
        numbers = [self.numbers[at] if self.numbers else at + 1 for at in places]
        return Records([self.items[at] for at in places], lines, numbers=numbers)


def read_records(text: str, name: str, fields: Collection[str]) -> Records:
    """The records of the file called `name`.

    `fields` are the folded names of the fields sought. They tell a header from a title or
    from prose, and a single record from an object of ids. JSON numbers arrive as strings.
    """
    suffix = PurePosixPath(name).suffix.lower()
    if records_json.recognise(text, suffix):
        values, lines = records_json.read(text)
        if len(values) > 1:
            return Records(values, lines)
        return _unwrap(values[0], lines, fields)
    if table := records_csv.read(text, suffix, fields):
        return Records(*table)
    check_count(text.count("\n"))
    items = text.removesuffix("\n").split("\n")
    return Records(items, list(range(1, len(items) + 1)), plain=True)


def _unwrap(value: Any, lines: list[int], fields: Collection[str]) -> Records:
    """The records in a file that is one JSON value."""
    if isinstance(value, list):
        return Records(value)
    if not isinstance(value, dict):
        return Records([value], lines)
    ids = next((value[name] for name in value if is_id(name)), None)
    if isinstance(ids, list | dict):
        return Records(_transpose(value, ids))
    if ids is None:
        lists = [each for each in value.values() if _holds_records(each)]
        if len(lists) == 1:
            return Records(_with_columns(lists[0], _alongside(lists[0], value)))
    sought = [value[name] for name in value if fold(name) in fields]
    is_flat = ids is None and sought and not _maps_to_records(sought[0])
    if is_flat and len(columns := _alongside(sought[0], value)) > 1:
        keys = list(sought[0]) if isinstance(sought[0], dict) else None
        rows = keys or range(len(sought[0]))
        return Records([{n: each[row] for n, each in columns.items()} for row in rows], keys=keys)
    if ids is None and len(sought) == 1 and isinstance(sought[0], list):
        return Records(sought[0])
    if ids is None and len(sought) == 1 and isinstance(sought[0], dict):
        value = sought[0]
    elif sought:
        return Records([value], lines)
    return Records(list(value.values()), keys=list(value))


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _maps_to_records(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(next(iter(value.values()), None), dict)


def _alongside(column: Any, value: dict[str, Any]) -> dict[str, Any]:
    """The members of an object that have an entry for each of the column's, itself included."""
    if not isinstance(column, list | dict) or len(column) < 2:
        return {}
    check_count(len(column))
    return {
        name: each
        for name, each in value.items()
        if isinstance(each, type(column))
        and len(each) == len(column)
        and (isinstance(column, list) or column.keys() == set(each))
    }


def _with_columns(records: list[Any], columns: dict[str, Any]) -> list[Any]:
    others = {name: each for name, each in columns.items() if each is not records}
    if not others:
        return records
    return [
        {name: each[at] for name, each in others.items()} | item if isinstance(item, dict) else item
        for at, item in enumerate(records)
    ]


def _transpose(columns: dict[str, Any], ids: list[Any] | dict[str, Any]) -> list[Any]:
    """Records from one list or object per field, as data frames are saved."""
    rows: dict[Any, dict[str, Any]] = {}
    for name, column in columns.items():
        if isinstance(column, type(ids)):
            check_count(len(column))
            for row, cell in column.items() if isinstance(column, dict) else enumerate(column):
                rows.setdefault(row, {})[name] = cell
    return list(rows.values())
