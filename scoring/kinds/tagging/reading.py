"""Tells which form a file is in, and lines its sentences up with those of a test set."""

import csv
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace

import numpy as np

from scoring.errors import InputError
from scoring.files import File, read_text, workbooks
from scoring.files.entries import Entries
from scoring.files.pairing import Misfit, pair
from scoring.files.records import Records, read_records
from scoring.files.records_fields import check_count, fold, quoted
from scoring.files.roles import Role
from scoring.kind import Warn
from scoring.kinds.tagging import roles
from scoring.kinds.tagging.columns import read_columns
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.records import from_records
from scoring.kinds.tagging.sentences import Sentences
from scoring.kinds.tagging.spans import parse
from scoring.language import gettext as _
from scoring.language import gettext_noop, joined

#: A bracket alone is not enough, since it may be the first token.
_JSON = re.compile(
    r"""\s*+(?:[\[\s]*+\{\s*+["'][^\n]*?["']\s*+:|\[[\[\s]*+(?:["'][^\n]*["']|-?\d++)\s*+[,\]]"""
    r"|\[\[?\]|```\w*+\n[\[{])"
)
_NAMES = roles.RUN.names | roles.GOLD.names | roles.TOKENS.names
_HEAD, _HEAD_LINES = 4096, 6
_COUNTS = gettext_noop(
    "Sentences in the file: {found}. Sentences in the test set: {count}. Give every sentence "
    "once, in the order of the input. In columns, put a blank line after each."
)
_MISFIT = Misfit(_COUNTS, _COUNTS, gettext_noop("Give one sentence for each id of the input."))


def read(
    file: File, role: Role, options: TaggingOptions, warn: Warn, like: Sentences | None = None
) -> Sentences:
    """The file's sentences. Those that it should be `like` help to tell its form."""
    text = read_text(file, warn)
    choices = file.choices
    sought = _NAMES | {fold(each) for each in (choices.text, choices.usual) if each[:1].isalpha()}
    headers = sought | {*roles.SENTENCE_IDS, fold(choices.id)} - {""}
    head = text[:_HEAD].split("\n", _HEAD_LINES)[:_HEAD_LINES]
    if _JSON.match(text, 0, 16 * _HEAD) or file.name.lower().endswith((".json", ".jsonl")):
        records = read_records(text, "file.json", sought)
    elif header := _header(head, headers) or _lone_header(head[0], file.name, role):
        is_spaced = " " in header and not re.search("[\t,;|]", header)
        table = re.sub(" +", "\t", text) if is_spaced else text
        records = read_records(table, file.name if "\t" in header else "file.csv", sought)
    else:
        records = None
    if records is None or records.plain:
        return read_columns(_with_tabs(text, head, file.name), file, role, options, warn, like)
    return from_records(records, file, role, warn)


def _header(head: list[str], names: Collection[str]) -> str | None:
    """The line that names the columns. A row may hold one such word, but hardly two."""
    for line in head:
        cells = re.split("[\t,;|]" if re.search("[\t,;|]", line) else " +", line)
        known = {name for cell in cells if (name := fold(cell.strip('" '))) in names}
        if len(known) > 1 and 2 * len(known) >= len(cells) - 2 and not line.startswith("#"):
            return line
    return None


def _lone_header(line: str, name: str, role: Role) -> str | None:
    """That of a table with just a column of tags, and perhaps a data frame's index."""
    is_table = name.lower().endswith((".csv", ".tsv", workbooks.SUFFIX))
    is_named = role is not roles.TOKENS and fold(line.strip('",;\t')) in role.names
    return line if is_table and is_named and not line.isupper() else None


def _with_tabs(text: str, head: list[str], name: str) -> str:
    """CSV with no header, as columns. Other files may have commas in their tokens and tags."""
    filled = [line for line in head if line]
    for mark in ",;" if filled and "\t" not in filled[0] else "":
        lasts = [line.rpartition(mark)[2].strip('" ') for line in filled if mark in line]
        is_tagged = all(last in ("O", "") or (len(last) > 1 and parse(last)) for last in lasts)
        if len(lasts) == len(filled) and (is_tagged or name.lower().endswith(".csv")):
            check_count(text.count("\n"))
            with suppress(csv.Error):
                rows = (next(csv.reader([line], delimiter=mark), []) for line in text.split("\n"))
                return "\n".join(map("\t".join, rows))
    return text


def aligned(found: Sentences, wanted: Sentences, warn: Warn) -> Sentences:
    """The sentences in the order of the test set. Refuses any of another length."""
    if found.ids is not None and found.ids != wanted.ids:
        found = _by_id(found, wanted, warn)
    if len(found) in {1, found.size} - {len(wanted)} and found.size == wanted.size:
        warn(_("The file does not show where sentences end, so it was cut as the test set is."))
        found = replace(found, firsts=wanted.firsts, ids=None)
    if not np.array_equal(found.firsts, wanted.firsts):
        raise InputError(_misfit(found, wanted))
    if found.tokens and wanted.tokens and found.tokens != wanted.tokens:
        _warn_of_tokens(found, wanted, warn)
    return found


def _by_id(found: Sentences, wanted: Sentences, warn: Warn) -> Sentences:
    assert found.ids is not None and found.lines is not None
    own, lines = list(found.ids), found.lines[found.firsts[:-1]].tolist()
    entries = Entries([], own, Records(own, lines if lines[0] > 0 else None))
    if wanted.ids is not None:
        return found.only(list(pair(entries, wanted.ids, _MISFIT)))
    for start in (1, 0):
        with suppress(InputError):
            numbers = [str(start + at) for at in range(len(wanted))]
            return found.only(list(pair(entries, numbers, _MISFIT)))
    warn(_("The test set has no such ids, so the sentences were taken in order."))
    return found


def _misfit(found: Sentences, wanted: Sentences) -> str:
    shared = min(len(found), len(wanted))
    differing = np.flatnonzero(found.lengths[:shared] != wanted.lengths[:shared])
    problems = []
    if len(differing):
        at = int(differing[0])
        message = _(
            "{place} begins sentence {number}, whose length is {found}, not {count} as in the "
            "test set. Give each token one tag, and neither split nor join tokens or sentences."
        )
        sizes = {"found": found.lengths[at], "count": wanted.lengths[at]}
        problems.append(message.format(place=found.place(found.firsts[at]), number=at + 1, **sizes))
    elif len(found) > shared:
        message = _("{place} begins a sentence after the last one of the test set.")
        problems.append(message.format(place=found.place(found.firsts[shared])))
    else:
        message = _("{place} is the last, so the file may have been cut short.")
        problems.append(message.format(place=found.place(found.size - 1)))
    if len(found) != len(wanted):
        problems.append(_(_COUNTS).format(found=len(found), count=len(wanted)))
    return joined(" ", problems)


def _warn_of_tokens(found: Sentences, wanted: Sentences, warn: Warn) -> None:
    altered = found.altered(wanted)
    first = int(altered.argmax())
    message = _(
        "{place} has {token} where the test set has another token. Altered tokens: {count} of "
        "{total}. Tags were paired by position, so check that the order is right."
    )
    token, count = quoted([found.tokens.split(b"\n", first + 1)[first].decode()]), altered.sum()
    warn(message.format(place=found.place(first), token=token, count=count, total=found.size))
