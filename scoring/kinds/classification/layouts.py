"""From a file to records. Labels, unlike prose, often come in columns with no header."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import PurePosixPath

from scoring.errors import InputError
from scoring.files import File, read_text, records_csv, records_json, workbooks
from scoring.files.records import Records, read_records
from scoring.files.records_fields import check_count, fold
from scoring.kind import Warn
from scoring.kinds.classification import names
from scoring.kinds.classification.classes import Classes
from scoring.language import gettext as _
from scoring.texts.parallel import numbers

_TITLE_LINES = 20
_SAMPLED = 50
#: More repeats than this, or than a tenth of the lines, and cells are no ids.
_MOST_REPEATS = 20
_MOST_COLUMNS = 256
_TABLES = (".csv", ".tsv", workbooks.SUFFIX)
#: An object's other keys may be ids, or words that are being labelled.
_JSON_FIELDS = {"label", "labels", "prediction", "predictions", "pred", "preds", "gold", "text"}
#: What pandas and R write above an index and one column with no name.
_BARE_HEADERS = (["", "0"], ["", "x"])
_FASTTEXT = "__label__"
_CELL_END = re.compile(r"[\t,;|]")
_BARE_LIST = re.compile(r"\s*+\[(?:\s*+\[|[^\[\]]*+\]\s*+\Z|null\b)")
_PYTHON_LIST = re.compile(r"(?:\[\]\n)*+\['")
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')


@dataclass(frozen=True)
class Expected:
    """What is known of a test set, by which its files' columns are told apart."""

    classes: Classes = field(default_factory=Classes)
    multilabel: bool = False
    ids: Sequence[str] = ()


def read_layout(file: File, expected: Expected, warn: Warn, *, is_prose: bool = False) -> Records:
    """Columns with no header are named by their numbers. In prose, only tabs make such columns."""
    text, suffix = read_text(file, warn), PurePosixPath(file.name).suffix.lower()
    choices = (file.choices.text, file.choices.usual, file.choices.id)
    chosen = {fold(each) for each in choices if each and not each.isdecimal()}
    if _is_json(text, suffix):
        return read_records(text, "labels.json", _JSON_FIELDS | chosen)
    check_count(text.count("\n"))
    lines = text.removesuffix("\n").split("\n")
    if text.lstrip().startswith(_FASTTEXT):
        return _fasttext(lines)
    is_strict = is_prose and suffix not in _TABLES
    at, header = _header(lines, chosen, expected.classes, is_strict=is_strict)
    if len(header) > 1:
        form = suffix if suffix in _TABLES else ".tsv"
        if table := records_csv.read(text, form, {fold(each) for each in header if each}):
            return Records(*table)
    first = at + 1 if len(header) == 1 else 0
    lines, places = lines[first:], list(range(first + 1, len(lines) + 1))
    if not header and (delimiter := _delimiter(lines, suffix, expected, is_prose)):
        return _columns(lines, delimiter, expected.multilabel and not is_prose)
    if '"' in text and not is_strict:
        lines = list(map(unquoted, lines))
    return Records(lines, places, plain=True)


def unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _is_json(text: str, suffix: str) -> bool:
    if text.startswith('"') or _PYTHON_LIST.match(text):
        return suffix in (".json", ".jsonl")
    return ("[" in text or "{" in text) and bool(
        _BARE_LIST.match(text) or records_json.recognise(text, suffix)
    )


def _fasttext(lines: list[str]) -> Records:
    items = []
    for line in lines:
        words = line.split()
        labels = [word.removeprefix(_FASTTEXT) for word in words if word.startswith(_FASTTEXT)]
        text = " ".join(word for word in words if not word.startswith(_FASTTEXT))
        items.append({"label": labels, "text": text})
    while not lines[len(items) - 1].strip():
        items.pop()
    return Records(items, list(range(1, len(items) + 1)))


def _header(
    lines: list[str], chosen: Collection[str], classes: Classes, *, is_strict: bool
) -> tuple[int, list[str]]:
    """Its place and its cells, if there is one. A label may be spelled like a field's name.

    A line of prose may hold one such name by chance, which `is_strict` allows for.
    """
    widest = 0
    for at, line in enumerate(lines[:_TITLE_LINES]):
        cells = _cells(line)
        known = [each for each in cells if fold(each) in chosen or names.is_known(each)]
        is_first = widest < min(len(cells), 2) and (not is_strict or "\t" in line)
        is_terse = all(len(each.split()) < 4 for each in cells)
        if known and is_terse and (is_first or len(known) > 1):
            is_data = all(each in classes for each in known) or _recurs(known, lines[at + 1 :])
            if not is_data:
                return at, cells
        widest = max(widest, sum(map(bool, cells)))
    return 0, []


def _cells(line: str) -> list[str]:
    return [cell.strip().strip('"') for cell in _CELL_END.split(line[:100_000])]


def _recurs(cells: list[str], lines: list[str]) -> bool:
    left = set(cells)
    for line in lines:
        if cells[0] in line or cells[-1] in line:
            left.difference_update(_cells(line))
    return not left


def _delimiter(lines: list[str], suffix: str, expected: Expected, is_prose: bool) -> str | None:
    """What sets columns apart, where it is not a part of the labels or a list of them."""
    sample = list(islice(filter(str.strip, lines), _SAMPLED))
    usual = [x for x in "\t;,| " if 2 * sum(x in line.strip() for line in sample) > len(sample)]
    if is_prose:
        is_csv = suffix == ".csv" and all("," in x and x == unquoted(x) for x in sample)
        return "\t" if "\t" in usual else "," if is_csv else None
    distinct = set(sample)
    if 2 * len(distinct & expected.classes.codes.keys()) > len(distinct):
        return None
    # Most items may have no label after their id.
    for delimiter in usual or [x for x in "\t;,| " if any(x in line for line in sample)]:
        if _begin_with_ids(lines, delimiter, expected):
            return delimiter
        if delimiter == "\t" and usual:
            cells = {cell for line in sample for cell in line.split("\t") if cell.strip()}
            return (
                None if expected.multilabel and all(x in expected.classes for x in cells) else "\t"
            )
        are_split = (
            delimiter in x and x == unquoted(x) and x not in expected.classes for x in sample
        )
        if delimiter != " " and not expected.multilabel and all(are_split):
            return delimiter if suffix == ".csv" or 2 * len(set(lines)) > len(lines) else None
    return None


def _begin_with_ids(lines: list[str], delimiter: str, expected: Expected) -> bool:
    """A few may repeat, which is then refused."""
    firsts: set[str] = set()
    repeats = 0
    for line in filter(str.strip, lines):
        first = unquoted(line.strip(" ").partition(delimiter)[0])
        repeats += first in firsts
        firsts.add(first)
        if repeats > min(len(lines) // 10, _MOST_REPEATS) or first.startswith(("[", "(")):
            return False
    known = set(expected.ids)
    if expected.multilabel and firsts != known and all(x in expected.classes for x in firsts):
        return False
    return all(cell in known or any(map(str.isdigit, cell)) for cell in firsts)


def _columns(lines: list[str], delimiter: str, multilabel: bool) -> Records:
    rows = {line: row for line, row in _rows(lines, delimiter) if any(map(str.strip, row))}
    header = next(iter(rows.values()), None)
    if header in _BARE_HEADERS:
        del rows[next(iter(rows))]
    widths = {len(row) for row in rows.values()}
    if multilabel and len(widths - {1}) > 1 and _is_ragged_list(list(rows.values())):
        rows = {line: [row[0], "\t".join(row[1:])] for line, row in rows.items()}
    width = next((len(row) for row in rows.values() if len(row) > 1), 1)
    for line, row in rows.items():
        if any(map(str.strip, row[width:])) or len(row) < width - 1 or width > _MOST_COLUMNS:
            message = _(
                "Line {line} has {found} columns, which does not fit the other lines. Put "
                "quotation marks around any text that holds the separator, and add a first row "
                "that names the columns, such as “id” and “label”."
            )
            raise InputError(message.format(line=line, found=len(row)))
    fields = ["", "label"] if header in _BARE_HEADERS else numbers(width)
    return Records([dict(zip(fields, [*row, ""], strict=False)) for row in rows.values()], [*rows])


def _is_ragged_list(rows: list[list[str]]) -> bool:
    """Whether each row is an id and then any number of labels."""
    return 10 * len({row[0] for row in rows}) >= 9 * len(rows)


def _rows(lines: list[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    if delimiter == " ":
        yield from enumerate((line.split(maxsplit=1) for line in lines), 1)
    elif delimiter == "\t":
        yield from enumerate(([*map(unquoted, line.split("\t"))] for line in lines), 1)
    else:
        ended = (f"{line}\n" for line in lines)
        reader, start = (
            csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True),
            1,
        )
        try:
            for row in reader:
                yield start, row
                start = reader.line_num + 1
        except csv.Error:
            message = _("The row on line {line} is not valid CSV. Check its quotation marks.")
            raise InputError(message.format(line=start)) from None
