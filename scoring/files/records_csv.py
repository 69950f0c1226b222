"""Reads tables with a header, whichever character separates their cells."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import islice

from scoring.errors import InputError
from scoring.files import workbooks
from scoring.files.records_fields import check_count, fold, is_id, quoted
from scoring.language import gettext as _

_SUFFIXES = (".csv", ".tsv", workbooks.SUFFIX)
_TITLE_LINES = 20
_HEADER_WIDTH = 10_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_NAME = re.compile(r"\s*[\w.-]*\s*|Unnamed: \d+", re.ASCII)
_UNKNOWN_NAME = re.compile(r"(?:[^\W\d][\w.:()/-]*(?: [\w.:()/-]+)?)?")
_QUOTED_CELL = re.compile(r'"(?:[^"]++|"")*+"')

Rows = Iterator[tuple[int, list[str]]]
#: The rows by column name, and the line that each starts on.
Table = tuple[list[dict[str, str]], list[int]]


def read(text: str, suffix: str, fields: Collection[str]) -> Table | None:
    """None if this is no table."""
    headers = [
        (signs, number, line.end(), delimiter, names)
        for number, line in enumerate(islice(_LINE.finditer(text), _TITLE_LINES), 1)
        if line.end() - line.start() <= _HEADER_WIDTH
        for delimiter, names in _splits(line[0], suffix)
        # Prose can show any one sign by chance.
        if (signs := _signs(names, suffix, fields)) > 1
    ]
    if headers:
        _most, number, end, delimiter, names = max(headers, key=lambda header: header[0])
        is_fenced = "```" in text[:end] and text.rstrip().endswith("\n```")
        body = text[end : text.rindex("```") if is_fenced else None]
        return _table(body, number + 1, delimiter, names, suffix)
    if suffix not in _SUFFIXES:
        return None
    first, _end, body = text.partition("\n")
    for delimiter, names in _splits(first[:_HEADER_WIDTH], suffix)[:1]:
        if any(names) and all(map(_UNKNOWN_NAME.fullmatch, names)):
            return _table(body, 2, delimiter, names, suffix)
    if suffix != ".csv" and _has_even_columns(text, suffix):
        return None  # They can be chosen by their numbers.
    message = _(
        "The table has no header row with a known name: it begins with {cells}. "
        "Begin it with “id,text”, or if that row is its header, name the field to read."
    )
    cells = [cell for split in _splits(first[:_HEADER_WIDTH], suffix)[:1] for cell in split[1]]
    raise InputError(message.format(cells=quoted(cells)))


def all_rows(text: str, suffix: str) -> Rows:
    """Every row, blank or not, from the header on.

    That is the first filled line, unless a fuller row of names, with an id among them, follows.
    """
    found = [
        (number, line.start(), *split)
        for number, line in enumerate(islice(_LINE.finditer(text), _TITLE_LINES), 1)
        if line[0].strip()
        for split in _splits(line[0][:_HEADER_WIDTH], suffix)[:1]
    ] or [(1, 0, ",", [])]
    first = [*filter(None, found[0][3])]
    headers = (
        each
        for each in ([] if any(map(is_id, first)) else found)
        if sum(map(bool, each[3])) > len(first) and any(map(is_id, each[3]))
        if all(map(_UNKNOWN_NAME.fullmatch, each[3]))
    )
    number, start, delimiter, names = next(headers, found[0])
    return _rows(text[start:], number, delimiter, len(names))


def _has_even_columns(text: str, suffix: str) -> bool:
    """Whether splitting its lines at tabs gives the cells, as many in each."""
    if suffix == workbooks.SUFFIX and (text.startswith('"') or '\t"' in text or '\n"' in text):
        return False
    check_count(text.count("\n"))
    lines = [line for line in text.split("\n") if line.strip()]
    is_filled = 5 * sum("\t" in line.strip() for line in lines) >= 4 * len(lines)
    return is_filled and len({line.count("\t") for line in lines}) == 1


def _splits(line: str, suffix: str) -> list[tuple[str, list[str]]]:
    """The line's cells under each delimiter, the likeliest first."""
    splits = []
    for delimiter in {workbooks.SUFFIX: "\t", ".tsv": "\t,;|"}.get(suffix, ",\t;|"):
        with suppress(csv.Error):
            reader = csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t")
            splits.append((delimiter, [cell.strip() for cell in next(reader)]))
    return sorted(splits, key=lambda split: -len(split[1]))


def _signs(names: list[str], suffix: str, fields: Collection[str]) -> int:
    """How many reasons there are to take these cells for a header."""
    is_table = suffix in _SUFFIXES or (len(names) > 1 and all(map(_NAME.fullmatch, names)))
    return is_table + any(map(is_id, names)) + any(fold(name) in fields for name in names)


def _table(body: str, first: int, delimiter: str, names: list[str], suffix: str) -> Table:
    if suffix != workbooks.SUFFIX:
        return _records(_rows(body, first, delimiter, len(names)), names)
    # A sheet's rows end at their last filled cell, so with one column an empty row is an item.
    rows = _quoted_rows(body, first, delimiter)
    padded = ((line, row + [""] * (len(names) - len(row))) for line, row in rows)
    return _records(padded, names, keeps_blanks=len(names) == 1)


def _rows(body: str, first: int, delimiter: str, width: int) -> Rows:
    if delimiter == "\t":
        # Most TSV is written with no quoting, so a quotation mark need not open a cell.
        lines = body.split("\n")
        if width > 1 and all(line.count("\t") == width - 1 for line in lines if line.strip()):
            return enumerate(([*map(_unquote, line.split("\t"))] for line in lines), first)
    return _quoted_rows(body, first, delimiter)


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED_CELL.fullmatch(cell) else cell


def _quoted_rows(body: str, first: int, delimiter: str) -> Rows:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    lines = (line[0] for line in _LINE.finditer(body))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
    start = first
    try:
        for row in reader:
            yield start, row
            start = first + reader.line_num
    except csv.Error:
        message = _(
            "The row on line {line} has a quotation mark that is not closed, or text after the "
            "closing one. Put the whole cell in quotation marks, and double those inside it."
        )
        raise InputError(message.format(line=start)) from None


def _records(rows: Rows, names: list[str], *, keeps_blanks: bool = False) -> Table:
    repeated = [name for name, count in Counter(names).items() if name and count > 1]
    if repeated:
        message = _("The header repeats {names}. Give each column its own name.")
        raise InputError(message.format(names=quoted(repeated)))
    width = max(at for at, name in enumerate(names, 1) if name)
    records, lines = [], []
    for count, (line, row) in enumerate(rows, 1):
        check_count(count)
        if any(map(str.strip, row[width:])):
            message = _(
                "Line {line} has more cells than the header has names. "
                "Put quotation marks around any text that holds the separator."
            )
            raise InputError(message.format(line=line))
        if keeps_blanks or any(map(str.strip, row)):
            records.append(dict(zip(names, row, strict=False)))
            lines.append(line)
    return records, lines
