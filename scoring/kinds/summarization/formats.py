"""Finds the ids and the texts in a file of summaries, references or sources."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from scoring.errors import InputError
from scoring.files import File, read_text
from scoring.files.records import Records, read_records
from scoring.files.records_fields import IDS, fold, quoted
from scoring.kind import Warn
from scoring.kinds.summarization.sentences import unmark
from scoring.language import gettext as _

#: The folded names that a text goes by, in tiers. A file may hold a system's output beside its
#: reference and its source, so the more telling name wins. Two of one tier are ambiguous.
Names = Sequence[Sequence[str]]
SUMMARY: Names = (
    (
        *("prediction", "predictions", "pred", "hypothesis", "hypotheses", "hyp", "candidate"),
        *("generatedsummary", "predictedsummary", "systemsummary", "generatedtext"),
    ),
    ("summary", "summaries", "output"),
    ("text", "texts"),
)
REFERENCE: Names = (
    ("references", "reference", "refs", "ref", "referencesummary", "goldsummary", "gold"),
    ("summary", "summaries", "target", "targets", "highlights"),
    ("text", "texts"),
    ("prediction", "hypothesis"),
)
SOURCE: Names = (("source", "src", "document", "article", "input"), ("text", "texts"))

_ID: Names = [*((name,) for name in IDS), ("key",), ("idx",), ("index",)]
_OTHER_ID = re.compile(r".*(?:[ _-][iI][dD]|[a-z]I[dD])")
_NUMBERED = re.compile(r"(?:reference|ref|summary|gold|target)\d{1,2}")
_ID_CELL = re.compile(r'"?([\w.:/-]{1,100})"?(?:\t|[,;|](?!\d))', re.ASCII)
_HEADERS = {name for names in (SUMMARY, REFERENCE, SOURCE) for tier in names for name in tier}


@dataclass(frozen=True)
class Entries:
    """A file's texts in its own order. An entry has several where the file gives a list."""

    texts: list[list[str]]
    ids: list[str] | None
    records: Records
    #: The folded name of the field that held the texts.
    field: str = ""


def read_entries(file: File, names: Names, warn: Warn) -> Entries:
    records = read_records(read_text(file, warn), file.name, _HEADERS)
    items = records.items
    if not items:
        raise InputError(_("The file holds no texts. Check that it is the right one."))
    ids, field = records.keys, ""
    if isinstance(items[0], dict):
        fields = _fields(records)
        chosen = _text_fields(fields, names, warn)
        field = chosen[0]
        columns = [_column(records, fields[name]) for name in chosen]
        items = columns[0] if len(chosen) == 1 else list(map(_filled, *columns))
        ids = _ids(records, fields, warn) if ids is None else ids
    texts = [
        [unmark(item)] if isinstance(item, str) else _texts(item, records, at)
        for at, item in enumerate(items)
    ]
    return Entries(texts, None if ids is None else _checked(ids, records), records, field)


def refuse_bare_table(entries: Entries, known: Sequence[str] = ()) -> None:
    """A table with no header would pass for plain text, ids and all, in whatever order it is."""
    if not entries.records.plain:
        return
    lines = [line for line in entries.records.items if line.strip()]
    cells = {found[1] for line in lines if (found := _ID_CELL.match(line))}
    numbered = {cell for cell in cells if any(map(str.isdigit, cell))}
    if len(numbered | cells.intersection(known)) > max(1, len(lines) // 2):
        raise InputError(
            _(
                "The lines seem to begin with ids, but there is no header. "
                "Add a first row that names the columns “id” and “text”."
            )
        )


def _fields(records: Records) -> dict[str, list[str]]:
    """Each field's folded name, with its spellings."""
    spellings: dict[str, Any] = {}
    for at, item in enumerate(records.items):
        if not isinstance(item, dict):
            message = _("{place} is not a record with named fields, as the first is. Remove it.")
            raise InputError(message.format(place=records.place(at)))
        spellings |= item
    fields: dict[str, list[str]] = {}
    for name in spellings:
        fields.setdefault(fold(name), []).append(name)
    return fields


def _text_fields(fields: dict[str, list[str]], names: Names, warn: Warn) -> list[str]:
    tiers = [found for tier in names if (found := [name for name in tier if name in fields])]
    numbered = [name for name in fields if _NUMBERED.fullmatch(name)]
    if names is REFERENCE and numbered:
        return [name for name in names[0] if name in fields] + numbered
    if not tiers:
        message = _("No field holds the text: the file has {names}. Name the right one “text”.")
        raise InputError(message.format(names=quoted([each[0] for each in fields.values()])))
    spelled = [fields[name][0] for tier in tiers for name in tier]
    if len(tiers[0]) > 1:
        message = _("Any of the fields {names} could hold the text. Keep only one of them.")
        raise InputError(message.format(names=quoted(spelled)))
    if len(spelled) > 1:
        message = _("The text was taken from the field {name}, not from {others}.")
        warn(message.format(name=quoted(spelled[:1]), others=quoted(spelled[1:])))
    return tiers[0]


def _column(records: Records, spellings: list[str]) -> list[Any]:
    if len(spellings) == 1:
        with suppress(KeyError):
            return list(map(itemgetter(*spellings), records.items))
    optional = _NUMBERED.fullmatch(fold(spellings[0]))
    column, names = [], set(spellings)
    for at, item in enumerate(records.items):
        found = item.keys() & names
        if len(found) == 1:
            column.append(item[found.pop()])
        elif optional and not found:
            column.append(None)
        else:
            message = _("{place} must have the field {name} exactly once.")
            raise InputError(message.format(place=records.place(at), name=quoted(spellings[:1])))
    return column


def _filled(*cells: Any) -> list[Any]:
    """Of a row's numbered references, those that are not blank."""
    return [cell for cell in cells if (cell.strip() if isinstance(cell, str) else cell)]


def _ids(records: Records, fields: dict[str, list[str]], warn: Warn) -> list[Any] | None:
    found = [name for (name,) in _ID if name in fields][:1] or [
        name for name in fields if _OTHER_ID.fullmatch(fields[name][0])
    ]
    if len(found) == 1:
        return _column(records, fields[found[0]])
    if len(fields) > 1:
        warn(_("No field is named “id”, so the texts were taken in the order of the file."))
    return None


def _checked(ids: list[Any], records: Records) -> list[str]:
    for at, each in enumerate(ids):
        if not isinstance(each, str) or not each.strip():
            message = _("{place} has no id. Give it one, as a string or a number.")
            raise InputError(message.format(place=records.place(at)))
    ids = [each.strip() for each in ids]
    if len(set(ids)) < len(ids):
        repeated = [each for each, count in Counter(ids).items() if count > 1]
        second = ids.index(repeated[0], ids.index(repeated[0]) + 1)
        message = _("{place} repeats an id. Give each document one entry. Repeated: {ids}.")
        raise InputError(message.format(place=records.place(second), ids=quoted(repeated)))
    return ids


def _texts(value: Any, records: Records, at: int) -> list[str]:
    if value is None:
        return [""]
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return [unmark(each) for each in value] or [""]
    message = _("{place} has something other than text where the text belongs. Give a string.")
    raise InputError(message.format(place=records.place(at)))
