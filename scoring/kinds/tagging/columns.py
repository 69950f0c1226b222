"""Reads text with a token a line (CoNLL, CoNLL-U, tags only), or with a sentence a line."""

import re
from collections.abc import Mapping
from itertools import compress

import numpy as np

from scoring.errors import InputError
from scoring.files import File, choosing
from scoring.files.choosing import Field
from scoring.files.file import shortened
from scoring.files.records_fields import fold
from scoring.files.roles import Role
from scoring.kind import Array, Warn
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.roles import TOKENS
from scoring.kinds.tagging.sentences import (
    DOCSTART,
    Sentences,
    Tags,
    as_tokens,
    stretches,
)
from scoring.kinds.tagging.spans import marks_spans, parse
from scoring.kinds.tagging.table import Table
from scoring.language import gettext as _
from scoring.texts.arrays import offsets

_CONLLU = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_COMMENT = re.compile(r"#+ ?[\w.:-]+ ?= |# (?:newdoc|newpar|id )")
_ID = re.compile(r"# ?(?:sent_id ?= ?(.+)|id (?:= )?(\S+))")
_WORD_NUMBER = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
_SCORE = re.compile(r"-?\d*\.\d+(?:e-?\d+)?")
_SAMPLED, _TELLING, _MOST_COLUMNS = 200, 20, 30


def read_columns(
    text: str, file: File, role: Role, options: TaggingOptions, warn: Warn, like: Sentences | None
) -> Sentences:
    table, ids = _without_notes(Table.of(text))
    if not len(table):
        raise InputError(_("The file holds no sentences. Check that it is the right one."))
    if _has_sentence_lines(table, like):
        return _by_line(table, role)
    width = _usual_width(table.widths)
    if role is TOKENS and width == 1 and table.widths.max() > 1 and "\t" not in text:
        # Some tokens hold a space.
        return _sentences(table, as_tokens(map(table.line, range(len(table)))), Tags.of([]), ids)
    is_numbered = width > (1 if role is TOKENS else 2) and _is_numbered(table)
    is_conllu = is_numbered and width == len(_CONLLU)
    _check_widths(table, width)
    if is_conllu:
        numbers = table.texts(table.cells)
        table = table.without([at for at, each in enumerate(numbers) if not each.isdecimal()])
    names = _CONLLU if is_conllu else [str(at + 1) for at in range(min(width, _MOST_COLUMNS))]
    chosen = _chosen(table, file, role, dict(zip(names, range(width), strict=False)))
    tokens, tags = b"", Tags.of([])
    if role is TOKENS:
        tokens = table.joined(table.cells + (is_numbered if chosen is None else chosen))
    else:
        if chosen is None and is_conllu:
            chosen = _CONLLU.index(options.column)
        elif chosen is None:
            chosen = width - 1
            _check_last(table, role, options, warn)
        if width > 2:
            file.found["text"] = names[chosen] if is_conllu else str(chosen + 1)
        tags = table.tags(table.cells + chosen)
        if chosen != is_numbered:
            tokens = table.joined(table.cells + is_numbered)
    return _sentences(table, tokens, tags, ids)


def _sentences(table: Table, tokens: bytes, tags: Tags, ids: list[str]) -> Sentences:
    firsts = np.append(np.flatnonzero(table.opens), len(table))
    is_named = len(set(ids)) == len(ids) == len(firsts) - 1
    return Sentences(firsts, tokens, tags, ids if is_named else None, table.lines)


def _without_notes(table: Table) -> tuple[Table, list[str]]:
    """The rows but for comments and -DOCSTART-, and the ids that the comments give."""
    initials = table.initials(table.cells)
    dashed = np.flatnonzero(initials == ord("-"))
    notes = list(compress(dashed.tolist(), map(DOCSTART.__eq__, table.texts(table.cells[dashed]))))
    table.opens[[at + 1 for at in notes if at + 1 < len(table)]] = True
    is_hashed, ids = initials == ord("#"), []
    width = _usual_width(table.widths[~is_hashed])
    for first in np.flatnonzero(is_hashed & table.opens).tolist():
        for at in range(first, len(table)):
            if not is_hashed[at] or (at > first and table.opens[at]):
                break
            line = table.line(at)
            if not _is_comment(line, table.widths[at] == width):
                break
            notes.append(at)
            if found := _ID.match(line):
                ids.append(found[1] or found[2])
    return table.without(notes), ids


def _is_comment(line: str, is_as_wide: bool) -> bool:
    """A sentence may also begin with a hashtag, or with “#” as a token."""
    first, _space, rest = line.partition(" ")
    if _COMMENT.match(line):
        return True
    if first.strip("#"):
        return not is_as_wide and line.startswith(("#begin ", "#end "))
    last = rest.rpartition(" ")[2]
    return not is_as_wide or (len(last) > 5 and last != last.upper() and not parse(last))


def _usual_width(widths: Array) -> int:
    if len(widths) and widths.min() == widths.max():
        return int(widths[0])
    return int(np.bincount(widths, minlength=1).argmax())


def _check_widths(table: Table, width: int) -> None:
    at = int((table.widths != width).argmax())
    if table.widths[at] != width:
        message = _(
            "Line {line} (“{text}”) does not have as many columns as the other lines: {found}, "
            "not {count}. Give each token a line with all its columns, and put tabs between them "
            "if a token holds a space."
        )
        text, found = shortened(table.line(at)), table.widths[at]
        raise InputError(message.format(line=table.lines[at], text=text, found=found, count=width))


def _is_numbered(table: Table) -> bool:
    """Whether the first column counts tokens or sentences. A few tokens may all be numbers."""
    cells = table.texts(table.cells[:_SAMPLED])
    if not all(map(_WORD_NUMBER.fullmatch, cells)):
        return False
    openers = (cell for cell, opens in zip(cells, table.opens, strict=False) if opens)
    return len(cells) >= _TELLING or all(x in ("0", "1") or not x.isdecimal() for x in openers)


def _fields(table: Table, columns: Mapping[str, int]) -> dict[str, Field]:
    cells = table.cells[:_SAMPLED]
    return {name: Field([name], table.texts(cells + at)) for name, at in columns.items()}


def _chosen(table: Table, file: File, role: Role, columns: dict[str, int]) -> int | None:
    """The column that was asked for, by its number or by its name in CoNLL-U."""
    choices = file.choices
    known = {str(at + 1): at for at in range(table.widths[0])} | columns
    if choices.text and fold(choices.text) not in known:
        choosing.choose(_fields(table, columns), role, choices)
    return known.get(fold(choices.text or choices.usual))


def _check_last(table: Table, role: Role, options: TaggingOptions, warn: Warn) -> None:
    """The tags are in the last column. Say so if they might be in another."""
    width = int(table.widths[0])
    if width == 1:
        return
    sample = table.cells[: _SAMPLED if width == 2 else 20 * _SAMPLED]
    last = table.texts(sample + width - 1)
    columns = {str(at + 1): at for at in range(min(width, _MOST_COLUMNS))}
    rivals = [
        name
        for name, at in columns.items()
        if at < width - 1 and options.prefixes != "none" and _holds_spans(table.texts(sample + at))
    ]
    if (rivals and not marks_spans(list(set(last)))) or all(map(_SCORE.fullmatch, last)):
        message = _("The last column does not seem to hold tags: line {line} ends in “{text}”.")
        cause = message.format(line=table.lines[0], text=shortened(last[0]))
        raise choosing.refusal(cause, role, _fields(table, columns))
    if width > 2 and (rivals or not marks_spans(list(set(last)))):
        message = _(
            "The tags were taken from the last of {count} columns, as conlleval does. "
            "If they are in another, give its number as the field to read."
        )
        warn(message.format(count=width))


def _holds_spans(cells: list[str]) -> bool:
    names = set(cells)
    return "O" in names and all(name == "O" or parse(name) for name in names)


def _has_sentence_lines(table: Table, like: Sentences | None) -> bool:
    if like is not None and len(table) in (like.size, len(like)):
        return len(table) != like.size and not _is_block(table, like)
    if table.opens[1:].any():
        return False
    cells = [
        cell for at in range(min(len(table), 20)) for cell in table.line(at).split()[:_SAMPLED]
    ]
    is_ragged = 2 * np.count_nonzero(table.widths == _usual_width(table.widths)) <= len(table)
    return (is_ragged and len(table) > 2) or (
        table.widths.max() > 1 and (_holds_spans(cells) or all("/" in cell for cell in cells))
    )


def _is_block(table: Table, like: Sentences) -> bool:
    """Whether these are columns that just happen to have a row for each sentence."""
    return bool(np.ptp(table.widths) == 0 and np.any(table.widths != like.lengths))


def _by_line(table: Table, role: Role) -> Sentences:
    """A line holds a sentence's tokens, its tags, or both as token/TAG."""
    firsts = offsets(table.widths)
    cells = stretches(table.cells, table.widths)
    lines, texts = np.repeat(table.lines, table.widths), table.texts(cells)
    parts = [text.rpartition("/") for text in texts]
    is_paired = [bool(token and tag) for token, _slash, tag in parts]
    if 2 * sum(is_paired) <= len(parts):
        if role is TOKENS:
            return Sentences(firsts, as_tokens(texts), Tags.of([]), None, lines)
        return Sentences(firsts, b"", Tags.of(texts), None, lines)
    if not all(is_paired):
        at = is_paired.index(False)
        message = _("Line {line} has “{text}” among pairs of the form token/TAG. Mend it.")
        raise InputError(message.format(line=lines[at], text=shortened(texts[at])))
    tokens, _slashes, tags = zip(*parts, strict=True)
    return Sentences(firsts, as_tokens(tokens), Tags.of(tags), None, lines)
