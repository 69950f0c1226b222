"""Finds where each item lies in one file, so that any of them can be written out unchanged."""

import json
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from scoring.errors import InputError
from scoring.files import records_csv, sniff
from scoring.files.encodings import detect
from scoring.files.records_fields import MAX_RECORDS, check_count, fold, is_id
from scoring.language import gettext as _

_TITLE_LINES = 3
_SPACE = " \t\r\n\x1a"
_LF_LINE = re.compile(r"(?!\Z)((?:[^\r\n]++|\r++(?!\n))*+)(?:\r*+\n|\Z)")
_CR_LINE = re.compile(r"(?!\Z)([^\r]*+)(?:\r|\Z)")
_BETWEEN = re.compile(r"[\s,:\x1a]*+")
_LIKE_AN_ID = re.compile(r"(?:[\W_](?i:id)|[a-z]I[dD]|^(?i:qid|idx|index|uuid))$")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)

Span = tuple[int, int]


@dataclass(frozen=True)
class Layout:
    """A file's text, and the start and the end of each of its pieces: a line, a row or a record."""

    text: str
    spans: Sequence[Span]
    #: The values of the fields that may be ids, by folded name. An object's keys are under "id".
    keys: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: Blank lines after the last piece. They are pieces too, if other files have as many.
    spare: Sequence[Span] = ()
    #: What follows the last piece closes a bracket.
    is_enclosed: bool = False
    codec: str = "utf-8"

    def stretched(self, count: int) -> "Layout | None":
        """With just so many pieces, if it can have that many."""
        more = count - len(self.spans)
        if not 0 <= more <= len(self.spare):
            return None
        return replace(self, spans=[*self.spans, *self.spare[:more]], spare=self.spare[more:])

    def only(self, places: Sequence[int]) -> bytes:
        """The file with these pieces alone, given in rising order. It begins and ends as it did."""
        text, spans = self.text, self.spans
        if not spans:
            return _encoded(text, self.codec)
        kept = [text[spans[at][0] : spans[at + 1][0]] for at in places[:-1]]
        tail = text[spans[-1][1] :] if places or self.is_enclosed else ""
        for at in places[-1:]:
            start, end = spans[at]
            # A blank line is nothing without its line end.
            kept.append(text[start : spans[at + 1][0] if start == end and not tail else end])
        return _encoded("".join([text[: spans[0][0]], *kept, tail]), self.codec)


def lay_out(name: str, data: bytes, items: str) -> Layout:
    """`items` is as in `Settings`."""
    sniff.refuse_other_formats(data)
    codec = _codec(data)
    try:
        text = data.decode(codec, _errors(codec))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(_("The file is compressed or binary, and only text can be cut."))
    return replace(_READERS[items](text, PurePosixPath(name).suffix.lower()), codec=codec)


def _codec(data: bytes) -> str:
    """One that gives the same bytes back. In all but the wide ones, what parts items is ASCII."""
    name = detect(data) if b"\0" in data else ""
    if name not in ("utf-16", "utf-32"):
        return name if name.startswith("utf-") else "utf-8"
    return f"{name}-le" if data.startswith(b"\xff\xfe") else f"{name}-be"


def _errors(codec: str) -> str:
    return "surrogateescape" if codec == "utf-8" else "surrogatepass"


def _encoded(text: str, codec: str) -> bytes:
    return text.encode(codec, _errors(codec))


def _start(text: str) -> int:
    return int(text.startswith("\ufeff"))


def _all_lines(text: str) -> list[Span]:
    found = (_LF_LINE if "\n" in text else _CR_LINE).finditer(text, _start(text))
    spans = [line.span(1) for line in islice(found, 10 * MAX_RECORDS + 1)]
    # A block has several lines.
    check_count(-(-len(spans) // 10))
    return spans


def _is_filled(text: str, span: Span) -> bool:
    return bool(text[span[0] : span[1]].strip(_SPACE))


def _lines(text: str, _suffix: str) -> Layout:
    spans = _all_lines(text)
    check_count(count := len(spans))
    while count and not _is_filled(text, spans[count - 1]):
        count -= 1
    return Layout(text, spans[:count], spare=spans[count:])


def _blocks(text: str, _suffix: str) -> Layout:
    groups = groupby(_all_lines(text), lambda span: _is_filled(text, span))
    blocks = (list(lines) for is_filled, lines in groups if is_filled)
    spans = [(lines[0][0], lines[-1][1]) for lines in blocks]
    check_count(len(spans))
    return Layout(text, spans)


def _unfenced(text: str, lines: list[Span]) -> list[Span]:
    """Those inside the fences, if it was copied from Markdown with them."""
    fences = [at for at, (start, _end) in enumerate(lines) if text.startswith("```", start)]
    if len(fences) != 2 or fences[0] > _TITLE_LINES:
        return lines
    is_last = text[lines[fences[1]][0] :].rstrip(_SPACE) == "```"
    return lines[fences[0] + 1 : fences[1]] if is_last else lines


def _table(text: str, suffix: str) -> Layout:
    lines = _unfenced(text, _all_lines(text))
    check_count(len(lines))
    plain = "".join(text[start:end].replace("\r", " ") + "\n" for start, end in lines)
    rows = [row for row in records_csv.all_rows(plain, suffix) if row[0] <= len(lines)]
    lasts = [number - 1 for number, _cells in rows[1:]] + [len(lines)] * bool(rows)
    filled = [
        (span, cells)
        for (first, cells), last in zip(rows, lasts, strict=True)
        # A spreadsheet writes an empty row as its separators, but "" is one empty answer.
        if _is_filled(text, span := (lines[first - 1][0], lines[last - 1][1]))
        and (len(cells) == 1 or any(map(str.strip, cells)))
    ]
    names = [name.strip() for name in filled[0][1]] if filled else []
    records = [dict(zip(names, cells, strict=False)) for _span, cells in filled[1:]]
    return Layout(text, [span for span, _cells in filled[1:]], _keys(records))


class _Value(NamedTuple):
    start: int
    end: int
    value: Any


def _records(text: str, _suffix: str) -> Layout:
    values = _values(text, _start(text))
    if len(values) != 1 or not isinstance(values[0].value, list | dict):
        return _listed(text, values)
    inner = _values(text, values[0].start + 1, values[0].end - 1)
    if isinstance(values[0].value, list):
        return replace(_listed(text, inner), is_enclosed=True)
    members = list(zip(inner[::2], inner[1::2], strict=True))
    if any(is_id(key.value) for key, _each in members):
        raise InputError(_("The file is one JSON record, or has a list for each field."))
    nested = [each for _key, each in members if isinstance(each.value, list | dict)]
    if len(nested) == 1 and isinstance(nested[0].value, list) and len(nested[0].value) > 1:
        # As in {"version": 2, "data": [...]}. An answer that is a list holds no records.
        listed = _values(text, nested[0].start + 1, nested[0].end - 1)
        if len(members) == 1 or all(isinstance(each.value, dict) for each in listed):
            return replace(_listed(text, listed), is_enclosed=True)
    spans = [(key.start, each.end) for key, each in members]
    return Layout(text, spans, {"id": [key.value for key, _each in members]}, is_enclosed=True)


def _listed(text: str, values: Sequence[_Value]) -> Layout:
    spans = [(each.start, each.end) for each in values]
    return Layout(text, spans, _keys([each.value for each in values]))


def _values(text: str, start: int, end: int = sys.maxsize) -> list[_Value]:
    """The JSON values between two places. An object's keys count as values."""
    found: list[_Value] = []
    try:
        while (gap := _BETWEEN.match(text, start)) and gap.end() < min(end, len(text)):
            value, start = _DECODER.raw_decode(text, gap.end())
            found.append(_Value(gap.end(), start, value))
            check_count(len(found))
    except json.JSONDecodeError as error:
        raise InputError(_("Line {line} is not valid JSON.").format(line=error.lineno)) from None
    except RecursionError:
        raise InputError(_("The JSON is nested too deeply.")) from None
    return found


def _keys(records: Sequence[Any]) -> dict[str, Sequence[str]]:
    if not records or not all(isinstance(record, dict) for record in records):
        return {}
    names = [name for name in records[0] if is_id(name) or _LIKE_AN_ID.search(name)]
    return {
        fold(name): [record[name].strip() for record in records]
        for name in names
        if all(isinstance(record.get(name), str) and record[name].strip() for record in records)
    }


_READERS: Mapping[str, Callable[[str, str], Layout]] = {
    "lines": _lines,
    "table": _table,
    "blocks": _blocks,
    "records": _records,
}
