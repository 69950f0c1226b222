"""Formats with a row for each token: CoNLL-U, and characters with their tags.

Both become ordinary segmented text, each sentence on the line where its rows begin, so that later
messages name lines of the file as it was brought. (The conllu package keeps no line numbers.)
"""

import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import islice

from scoring.errors import InputError
from scoring.kind import Warn
from scoring.kinds.segmentation.syllables import as_word, closed
from scoring.kinds.segmentation.wording import listed, quoted
from scoring.language import gettext as _

Rows = Iterable[tuple[int, str]]
#: A row's line, and its text with a space before it if it starts a word.
Pieces = Iterator[tuple[int, str]]

_ROW = re.compile(r"(?m)^[^\S\n]*+\S.*")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_TAG = re.compile(r"([BMESI])[23]?(?:[-_]\S+)?", re.IGNORECASE)
_SAMPLE_ROWS, _SAMPLE_SIZE = 50, 1 << 16
_CONLLU_COLUMNS, _HEAD_COLUMN = 10, 6


def from_columns(text: str, warn: Warn, most: int | None = None) -> str | None:
    """The words of a file in either format, else None. Reads no more than `most` rows."""
    rows = islice(filled_rows(text), most)
    sample = [row for _line, row in islice(filled_rows(text[:_SAMPLE_SIZE]), _SAMPLE_ROWS)]
    if _is_conllu(text):
        return assemble(_conllu_pieces(rows))
    if _is_tagged(sample):
        strays: list[int] = []
        words = assemble(_tagged_pieces(rows, strays.append))
        if strays:
            message = _(
                "Some tags continue a word where none is open (lines: {lines}). "
                "Each was read as the start of a word."
            )
            warn(message.format(lines=listed(strays)))
        return words
    return None


def filled_rows(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, with their numbers."""
    line, position = 1, 0
    for row in _ROW.finditer(text):
        line += text.count("\n", position, row.start())
        position = row.end()
        yield line, row[0]


def assemble(pieces: Pieces) -> str:
    """Join pieces into lines. A gap in the line numbers ends a sentence."""
    output, written, previous = StringIO(), 1, -1
    for line, piece in pieces:
        if line > previous + 1:
            output.write("\n" * (line - written))
            written = line
        output.write(piece)
        previous = line
    return closed(output.getvalue())


def _fields(row: str) -> list[str]:
    return row.strip().split("\t" if "\t" in row else None, _CONLLU_COLUMNS)


def _is_conllu(text: str) -> bool:
    rows = (row for _line, row in filled_rows(text[:_SAMPLE_SIZE]) if not row.startswith("#"))
    sample = [_fields(row) for row in islice(rows, _SAMPLE_ROWS)]
    fitting = sum(
        len(fields) == _CONLLU_COLUMNS
        and bool(_ID.fullmatch(fields[0]) and re.fullmatch(r"[0-9]+|_", fields[_HEAD_COLUMN]))
        for fields in sample
    )
    return 2 * fitting > len(sample)


def _conllu_pieces(rows: Rows) -> Pieces:
    """A multiword token is one word, as the text spells it. Its parts are passed over."""
    last_part, expected, previous = 0, 1, -1
    for line, row in rows:
        if line > previous + 1:
            last_part, expected = 0, 1
        previous, piece = line, ""
        if not row.startswith("#"):
            number, joint, end, form = _conllu_row(line, row, expected)
            expected += not joint
            if joint == "-":
                piece, last_part = f" {form}", end
            elif not joint and number > last_part:
                piece = f" {form}"
        yield line, piece


def _conllu_row(line: int, row: str, expected: int) -> tuple[int, str, int, str]:
    fields = _fields(row)
    found = _ID.fullmatch(fields[0])
    if not found or len(fields) != _CONLLU_COLUMNS:
        message = _(
            "The file seems to be CoNLL-U, but line {line} (“{text}”) is not a word's number "
            "and nine more columns. Mend that line."
        )
        raise InputError(message.format(line=line, text=quoted(row)))
    if found[2] != "." and int(found[1]) != expected:
        message = _(
            "The file seems to be CoNLL-U, but line {line} has word number {found} where "
            "{expected} is expected. Number each sentence from 1, with a blank line after it."
        )
        raise InputError(message.format(line=line, found=found[1], expected=expected))
    return int(found[1]), found[2] or "", int(found[3] or 0), as_word(fields[1])


def _tagged_row(row: str) -> tuple[str, str] | None:
    """The token in the first column and the tag in the last. A space may be the token."""
    *before, last = row.rsplit(None, 1)
    tag = _TAG.fullmatch(last)
    if not tag or not (before or row[0].isspace()):
        return None
    return before[0].split(None, 1)[0] if before else "", tag[1].upper()


def _is_tagged(sample: list[str]) -> bool:
    rows = [row for row in map(_tagged_row, sample) if row and len(row[0]) <= 1]
    return len(rows) > max(1, len(sample) / 2) and any(tag in "BS" for _token, tag in rows)


def _tagged_pieces(rows: Rows, note_stray: Callable[[int], None]) -> Pieces:
    is_open, previous = False, -1
    for line, row in rows:
        parsed = _tagged_row(row)
        if parsed is None:
            message = _(
                "The file seems to hold one character and its tag per line, but line {line} "
                "(“{text}”) does not end in B, M, E, S or I. Mend or remove that line."
            )
            raise InputError(message.format(line=line, text=quoted(row)))
        token, tag = parsed
        continues = tag in "MEI" and is_open and line == previous + 1
        if tag in "MEI" and not continues:
            note_stray(line)
        yield line, token if continues else f" {token}"
        is_open, previous = tag in "BMI", line
