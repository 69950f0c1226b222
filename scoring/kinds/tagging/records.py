"""Reads JSON and tables with a header: a record for each sentence, or a row for each token."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from scoring.errors import InputError
from scoring.files import File, choosing
from scoring.files.choosing import Field
from scoring.files.file import Choices
from scoring.files.records import Records
from scoring.files.records_fields import fold, quoted
from scoring.files.roles import Role
from scoring.kind import Array, Warn
from scoring.kinds.tagging.roles import GOLD, RUN, SENTENCE_IDS, TOKENS
from scoring.kinds.tagging.sentences import (
    DOCSTART,
    NO_TOKEN,
    Sentences,
    Tags,
    as_tokens,
    tidy,
)
from scoring.kinds.tagging.spans import parse
from scoring.language import gettext as _
from scoring.texts.arrays import offsets

Lists = list[list[str]]
#: A string in a printed list, with any comma after it. NumPy prints none.
_STRING = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)\s*+,?""")
_MOST_FIELDS, _LONGEST_LITERAL = 1000, 100_000


def from_records(records: Records, file: File, role: Role, warn: Warn) -> Sentences:
    if not records.items:
        raise InputError(_("The file holds no sentences. Check that it is the right one."))
    values, words, ids = records.items, None, records.keys
    if isinstance(values[0], dict):
        values, words, ids = _columns(records, file, role, warn)
    elif _holds_pairs(values):
        words, values = ([[pair[at] for pair in each] for each in values] for at in (0, 1))
        values = words if role is TOKENS else values
    lists = _lists(values, records)
    has_token_rows = all(isinstance(each, str) for each in values) and max(map(len, lists)) == 1
    if role is TOKENS:
        words, lists = lists, []
    elif words is not None:
        words = [[each or ""] for each in words] if has_token_rows else _lists(words, records)
        _check_pairs(words, lists, records)
    sizes = [len(each) for each in lists or words or ()]
    lines = records.lines or [-number for number in range(1, len(sizes) + 1)]
    found = Sentences(
        offsets(sizes),
        as_tokens(tidy(str(each)) or NO_TOKEN for each in chain.from_iterable(words or ())),
        Tags.of(list(chain.from_iterable(lists))),
        lines=np.repeat(lines, sizes),
    )
    _check_filled(found, records)
    if has_token_rows:
        found, ids = _grouped(found, ids, records)
    if ids is not None:
        found = replace(found, ids=_checked(ids, found))
    return _without_docstart(found)


def _columns(
    records: Records, file: File, role: Role, warn: Warn
) -> tuple[list[Any], list[Any] | None, list[Any] | None]:
    """Each record's value for the role, and its tokens and its id if the file has those."""
    fields, choices = _fields(records), file.choices
    [chosen] = choosing.choose(fields, role, choices)
    file.found["text"] = chosen.name
    rest = {name: each for name, each in fields.items() if each is not chosen}
    if role is not TOKENS and fold(choices.text or choices.usual) != fold(chosen.name):
        _check_unread(chosen, fields, role, choices, warn)
    words, ids = None, records.keys
    if (tokens := _token_field(rest)) and role is not TOKENS:
        words = _column(records, tokens)
    named = [name for name in (fold(choices.id), *SENTENCE_IDS) if name and name in rest]
    if ids is None and named:
        ids, file.found["id"] = _column(records, rest[named[0]]), rest[named[0]].name
    elif ids is None and (
        unread := [each.name for name, each in rest.items() if name[-2:] == "id"]
    ):
        message = _("The sentences were taken in the order of the file, not by {names}.")
        warn(message.format(names=quoted(unread)))
    values = _column(records, chosen)
    if words and tokens and fold(tokens.name) in TOKENS.tiers[1].names.split():
        # Running text need not be cut into tokens.
        pairs = zip(_lists(words, records), _lists(values, records), strict=True)
        words = words if all(len(one) == len(other) for one, other in pairs) else None
    return values, words, ids


def _check_unread(
    chosen: Field, fields: Mapping[str, Field], role: Role, choices: Choices, warn: Warn
) -> None:
    """Beside a system's tags under some other name, “tags” is a copy of the gold."""
    tokens, own = _token_field(fields), _strings(chosen)
    rest = [each for each in fields.values() if each is not chosen and each is not tokens]
    alike = [each for each in rest if _are_alike(_strings(each), own)]
    rivals = [each.name for each in alike if not each.claim(role) and not _is_sure(each, GOLD)]
    if rivals and role is RUN and not _is_sure(chosen, RUN) and not choices.is_accepted:
        message = _("Any of the fields {names} could hold the labels.")
        raise choosing.refusal(message.format(names=quoted([chosen.name, *rivals])), role, fields)
    unread = [x.name for x in rest if x.claim(role) or x in alike or isinstance(x.sample[0], list)]
    if unread:
        message = _("The tags were taken from the field {name}, not from {others}.")
        warn(message.format(name=quoted([chosen.name]), others=quoted(unread)))


def _is_sure(field: Field, role: Role) -> bool:
    """Whether its name says whose tags it holds."""
    return (claim := field.claim(role)) is not None and claim.tier == 0


def _strings(field: Field) -> list[str]:
    return [word.strip("[]'\",") for text in field.texts for word in text.split()]


def _are_alike(strings: list[str], tags: list[str]) -> bool:
    known = {tag for tag in tags if not tag.isdecimal()}
    return 2 * sum(x in known or (len(x) > 1 and bool(parse(x))) for x in strings) > len(strings)


def _fields(records: Records) -> dict[str, Field]:
    for at, item in enumerate(records.items):
        if not isinstance(item, dict):
            message = _("{place} is not a record with named fields, as the first is. Remove it.")
            raise InputError(message.format(place=records.place(at)))
    sample = records.items[: choosing.SAMPLED]
    names = list(dict.fromkeys(chain.from_iterable(sample)))[:_MOST_FIELDS]
    return {fold(name): Field([name], [item.get(name) for item in sample]) for name in names}


def _token_field(fields: Mapping[str, Field]) -> Field | None:
    with suppress(InputError):
        return choosing.choose(fields, TOKENS, Choices(is_accepted=True))[0]
    return None


def _column(records: Records, field: Field) -> list[Any]:
    for at, item in enumerate(records.items):
        if field.name not in item:
            message = _("{place} lacks the field {name}. Add it.")
            raise InputError(message.format(place=records.place(at), name=quoted([field.name])))
    return [item[field.name] for item in records.items]


def _holds_pairs(values: Sequence[Any]) -> bool:
    """Whether each sentence is a list of [token, tag]."""
    return all(isinstance(each, list) for each in values) and all(
        isinstance(pair, list) and len(pair) == 2 for pair in chain.from_iterable(values)
    )


def _lists(values: Sequence[Any], records: Records) -> Lists:
    lists = [_split(each) if isinstance(each, str) else each for each in values]
    for at, each in enumerate(lists):
        if not isinstance(each, list) or set(map(type, each)) - {str}:
            message = _(
                "{place} has something other than a list of strings where its tokens or its tags "
                "belong. Give one string for each token."
            )
            raise InputError(message.format(place=records.place(at)))
    tidied = {each: tidy(each) for each in set(chain.from_iterable(lists))}
    return [[tidied[each] for each in strings] for strings in lists]


def _split(cell: str) -> Any:
    """A cell holds strings apart by spaces, or a list as JSON, Python or NumPy writes it."""
    cell = cell.strip(" ")
    if cell.startswith(("['", '["')) and cell.endswith("]") and len(cell) < _LONGEST_LITERAL:
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return ast.literal_eval(_STRING.sub(r"\1,", cell))
        return None
    return tidy(cell).split(" ")


def _check_pairs(words: Lists, tags: Lists, records: Records) -> None:
    for at, (one, other) in enumerate(zip(words, tags, strict=True)):
        if len(one) != len(other):
            message = _(
                "{place} does not have one tag for each token (tokens: {count}; tags: {found}). "
                "If a model cut the tokens into pieces, keep the tag of each token's first piece."
            )
            place = records.place(at)
            raise InputError(message.format(place=place, count=len(one), found=len(other)))


def _check_filled(found: Sentences, records: Records) -> None:
    message = _("{place} has a blank tag, or is empty. Give every token a tag.")
    if not found.lengths.all():
        raise InputError(message.format(place=records.place(int(found.lengths.argmin()))))
    if "" in found.tags.names:
        token = int((found.tags.codes == found.tags.names.index("")).argmax())
        raise InputError(message.format(place=found.place(token)))


def _grouped(
    rows: Sentences, ids: list[Any] | None, records: Records
) -> tuple[Sentences, list[Any] | None]:
    """Rows of one token each as sentences, which end where the id changes, or at a blank line."""
    gaps: Array = (
        np.diff(records.lines, prepend=records.lines[0]) > 1
        if records.lines
        else np.zeros(len(rows), bool)
    )
    opens, last = np.zeros(len(rows), bool), None
    for at, each in enumerate(ids or ()):
        opens[at], last = bool(each) and each != last, each or last
    # Ids that change on every row of a sentence number its tokens.
    if not opens.any() or (opens.all() and gaps.any()):
        opens, ids = gaps, None
    opens[0] = True
    firsts = np.flatnonzero(opens)
    return replace(rows, firsts=np.append(firsts, len(rows))), ids and [ids[at] for at in firsts]


def _checked(ids: Sequence[Any], found: Sentences) -> list[str]:
    seen: dict[str, None] = {}
    for first, value in zip(found.firsts, ids, strict=False):
        name = tidy(value) if isinstance(value, str) else ""
        if not name:
            message = _("{place} has no id. Give it one, as a string or a number.")
            raise InputError(message.format(place=found.place(first)))
        if name in seen:
            message = _("{place} repeats the id {id}. Give each sentence its own.")
            raise InputError(message.format(place=found.place(first), id=quoted([name])))
        seen[name] = None
    return list(seen)


def _without_docstart(found: Sentences) -> Sentences:
    if DOCSTART.encode() not in found.tokens:
        return found
    kept = [at for at, words in enumerate(found.cut(found.words())) if words != [DOCSTART]]
    return found.only(kept) if kept else found
