"""Finds the ids and the texts in a file of records or lines, whatever kind of task it is for."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Any

from scoring.errors import InputError
from scoring.files import choosing, plain, roles
from scoring.files.choosing import Field
from scoring.files.file import File
from scoring.files.records import Records, read_records
from scoring.files.records_fields import IDS, fold, quoted
from scoring.files.roles import Role
from scoring.files.text import read_text
from scoring.language import gettext as _

Warn = Callable[[str], None]

_ID = [*IDS, "key", "idx", "index"]
_OTHER_ID = re.compile(r".*(?:[ _-][iI][dD]|[a-z]I[dD])")
_MOST_FIELDS = 10_000
_LONGEST_PATH = 100
_PLURALS = ("references", "refs", "summaries", "targets")
_HEADERS = roles.RUN.names | roles.GOLD.names | roles.INPUT.names


@dataclass(frozen=True)
class Entries:
    """A file's texts in its own order. An entry has several where the file gives a list."""

    texts: list[list[str]]
    ids: list[str] | None
    records: Records
    #: The file leaves no doubt that an entry's several texts are answers, not parts of one.
    has_several: bool = False


def read_entries(file: File, role: Role, warn: Warn, known: Sequence[str] = ()) -> Entries:
    """`known` are the ids to expect. Gold may repeat an id, to give an item several answers."""
    choices = file.choices
    named = {fold(each) for each in (choices.text, choices.usual, choices.id) if each}
    sought = _HEADERS | role.names | named
    records = read_records(read_text(file, warn), file.name, sought)
    if not records.items:
        raise InputError(_("The file holds no texts. Check that it is the right one."))
    if records.plain:
        records = plain.checked(records, role, choices, known, warn)
    items, ids, has_several = records.items, records.keys, False
    if isinstance(items[0], dict):
        records = _with_nested_texts(records)
        fields = _fields(records)
        chosen = choosing.choose(fields, role, choices)
        field = fold(chosen[0].name)
        has_several = field in _PLURALS or len(chosen) > 1
        columns = [_column(records, each) for each in chosen]
        items = columns[0] if len(chosen) == 1 else list(map(_filled, *columns))
        if len(chosen) == 1:
            file.found["text"] = chosen[0].name
        rest = {name: each for name, each in fields.items() if each not in chosen}
        if ids is None and (id_field := _id_field(rest, choices.id, warn)):
            ids, file.found["id"] = _column(records, id_field), id_field.name
        unread = [each for each in rest.values() if each.name != file.found.get("id")]
        if fold(choices.text or choices.usual) != field:
            _name_unread(chosen, unread, role, warn)
    texts = [
        [item] if isinstance(item, str) else _texts(item, records, at)
        for at, item in enumerate(items)
    ]
    if ids is None:
        return Entries(texts, None, records, has_several)
    return _by_id(Entries(texts, _checked(ids, records), records, has_several), role, warn)


def _fields(records: Records) -> dict[str, Field]:
    """By their folded names."""
    spellings: dict[str, Any] = {}
    for at, item in enumerate(records.items):
        if not isinstance(item, dict):
            message = _("{place} is not a record with named fields, as the first is. Remove it.")
            raise InputError(message.format(place=records.place(at)))
        spellings |= item
    if len(spellings) > _MOST_FIELDS:
        message = _("The records have over {limit} fields. Remove those that are not needed.")
        raise InputError(message.format(limit=_MOST_FIELDS))
    sample = _sample(records.items)
    fields: dict[str, Field] = {}
    for name in spellings:
        field = fields.setdefault(fold(name), Field([], []))
        field.spellings.append(name)
        field.sample.extend(item[name] for item in sample if name in item)
    return fields


def _sample(items: list[Any]) -> list[Any]:
    return items[:3] + items[3 :: len(items) // choosing.SAMPLED + 1]


def _with_nested_texts(records: Records) -> Records:
    """A text inside a record's own objects becomes a field, such as `result.summary`."""
    found: dict[str, list[Any]] = {}
    for item in _sample(records.items):
        for path, value in _nested(item):
            found.setdefault(path, []).append(value)
    fields = (Field([path], values) for path, values in found.items())
    paths = {each.name for each in fields if each.is_prose and len(set(each.texts)) > 1}
    if not paths:
        return records
    items = [
        inner | item if (inner := {k: v for k, v in _nested(item) if k in paths}) else item
        for item in records.items
    ]
    return replace(records, items=items)


def _nested(item: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    if not isinstance(item, dict) or len(path) > _LONGEST_PATH:
        return
    for name, value in item.items():
        inner = value[0] if isinstance(value, list) and len(value) == 1 else value
        if isinstance(inner, dict):
            yield from _nested(inner, f"{path}{name}.")
        elif path:
            yield path + name, value


def _name_unread(chosen: list[Field], unread: list[Field], role: Role, warn: Warn) -> None:
    if others := [each.name for each in unread if each.is_prose or each.claim(role)]:
        message = _("The text was taken from the field {name}, not from {others}.")
        warn(message.format(name=quoted([each.name for each in chosen]), others=quoted(others, 20)))


def _column(records: Records, field: Field) -> list[Any]:
    if len(field.spellings) == 1:
        with suppress(KeyError):
            return list(map(itemgetter(field.name), records.items))
    optional = choosing.NUMBERED.fullmatch(fold(field.name))
    column, names = [], set(field.spellings)
    for at, item in enumerate(records.items):
        found = item.keys() & names
        if len(found) == 1:
            column.append(item[found.pop()])
        elif optional and not found:
            column.append(None)
        else:
            message = _("{place} must have the field {name} exactly once.")
            raise InputError(message.format(place=records.place(at), name=quoted([field.name])))
    return column


def _filled(*cells: Any) -> list[Any]:
    """Of a row's numbered references, those that are not blank."""
    return [cell for cell in cells if (cell.strip() if isinstance(cell, str) else cell)]


def _id_field(fields: dict[str, Field], chosen: str, warn: Warn) -> Field | None:
    """The chosen one where the file has it: gold and runs need not name their ids alike."""
    named = [name for name in (fold(chosen), *_ID) if name and name in fields]
    found = named[:1] or [name for name, each in fields.items() if _OTHER_ID.fullmatch(each.name)]
    if len(found) == 1:
        return fields[found[0]]
    if fields:
        message = _("No field is named {name}, so the texts were taken in the order of the file.")
        warn(message.format(name=quoted([chosen or "id"])))
    return None


def _by_id(entries: Entries, role: Role, warn: Warn) -> Entries:
    """One entry for each id. An input may repeat a record, as a file that also holds gold does."""
    ids, records = entries.ids or [], entries.records
    if len(set(ids)) == len(ids):
        return entries
    repeated = [each for each, count in Counter(ids).items() if count > 1]
    firsts: dict[str, int] = {}
    for at, each in enumerate(ids):
        first = firsts.setdefault(each, at)
        if first == at or (role is roles.INPUT and entries.texts[first] == entries.texts[at]):
            continue
        if role is not roles.GOLD:
            message = _("{place} repeats an id. Give each document one entry. Repeated: {ids}.")
            raise InputError(message.format(place=records.place(at), ids=quoted(repeated)))
        entries.texts[first] += entries.texts[at]
    if role is roles.GOLD:
        message = _("Records that share an id were read as several references ({count}): {ids}.")
        warn(message.format(count=len(repeated), ids=quoted(repeated)))
    kept = list(firsts.values())
    texts = [entries.texts[at] for at in kept]
    return Entries(texts, list(firsts), records.only(kept), has_several=True)


def _checked(ids: list[Any], records: Records) -> list[str]:
    for at, each in enumerate(ids):
        if not isinstance(each, str) or not each.strip():
            message = _("{place} has no id. Give it one, as a string or a number.")
            raise InputError(message.format(place=records.place(at)))
    return [each.strip() for each in ids]


def _texts(value: Any, records: Records, at: int) -> list[str]:
    if value is None:
        return [""]
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return value or [""]
    message = _("{place} has something other than text where the text belongs. Give a string.")
    raise InputError(message.format(place=records.place(at)))
