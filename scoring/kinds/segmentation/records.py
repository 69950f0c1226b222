"""Records (JSON, CSV, TSV) in which a field holds a list of words or a sentence."""

import ast
import csv
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from io import StringIO
from pathlib import PurePosixPath
from typing import Any

from scoring.files import File, read_text, records_json, roles, workbooks
from scoring.files.entries import Entries, read_entries
from scoring.files.records_fields import check_count, fold, is_id
from scoring.files.roles import Role
from scoring.kind import Warn
from scoring.kinds.segmentation.syllables import as_word, closed, is_vietnamese

_SAMPLE_ROWS, _SAMPLE_SIZE, _TITLE_ROWS = 50, 1 << 16, 5
#: With fewer lines, sentences may well have the same number of tabs by chance.
_TELLING_ROWS = 10
_TABLES, _JSON = (".csv", ".tsv", ".xlsx"), (".json", ".jsonl", ".ndjson")
_NAMES = roles.SEGMENTED_RUN.names | roles.SEGMENTED_GOLD.names | roles.UNSEGMENTED.names
#: In segmented text, a quotation mark has a space after it.
_OPENS_AS_JSON = re.compile(r"""\s*+(?:```|[\[{][\s\[{\],]*+["']\S|"\S)""")
_STRING = re.compile(r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'""")
_LIST = re.compile(rf"\s*+\[(?:\s*+(?:{_STRING.pattern})\s*+,?)*+\]\s*+")


def read_cells(file: File, warn: Warn) -> str:
    """The file's text. A sheet of one column with no header gives its cells as they stand."""
    text = read_text(file, warn)
    if _suffix(file) != workbooks.SUFFIX or "\t" in text or is_records(file, text):
        return text
    return workbooks.unquoted(text)


def is_records(file: File, text: str) -> bool:
    """Whether it has fields, known or chosen. A corpus's choice also meets files that have none."""
    chosen = fold(file.choices.text)
    rows = _sample(text)[:_TITLE_ROWS] if chosen else []
    cells = {fold(cell) for row in rows for each in "\t,;|" for cell in _cells(row, each)}
    return chosen.isdecimal() or chosen in cells or has_fields(file, text)


def has_fields(file: File, text: str) -> bool:
    """Whether the file is JSON, or a table whose header has a known name."""
    return _is_json(file, text) or _has_header(file, text)


def has_columns(file: File, text: str) -> bool:
    """Whether every line has the same cells, as sentences do not."""
    rows = _sample(text)
    is_table = _suffix(file) in _TABLES
    is_spaced = 2 * sum(" " in row for row in rows) >= len(rows)
    if len(rows) < (2 if is_table or is_spaced else _TELLING_ROWS):
        return False
    delimiters = "\t,;" if _suffix(file) == ".csv" else "\t"
    widths = ({len(_cells(row, each)) for row in rows} for each in delimiters)
    return any(len(each) == 1 and each != {1} for each in widths)


def from_records(file: File, text: str, role: Role, warn: Warn) -> str:
    """Segmented text, with each sentence on the line where its record begins."""
    if text.lstrip().startswith("['"):  # As Python prints a list.
        check_count(text.count("\n"))
        lists = [_listed(line) if line.strip() else [] for line in text.split("\n")]
        if all(isinstance(each, list) for each in lists):
            return _written(lists, range(1, len(lists) + 1))
    entries = _entries(file, text, role, warn)
    values, records = list(_values(entries, file.found.get("text"))), entries.records
    if records.keys and all(isinstance(each, str) and each.isdecimal() for each in values):
        values = [[key, count] for key, count in zip(records.keys, values, strict=True)]
    return _written(values, records.lines or range(1, len(values) + 1))


def _suffix(file: File) -> str:
    return PurePosixPath(file.name).suffix.lower()


def _sample(text: str) -> list[str]:
    lines = text[:_SAMPLE_SIZE].split("\n")
    whole = lines[:-1] if len(text) > _SAMPLE_SIZE else lines
    return [line.strip() for line in whole if line.strip()][:_SAMPLE_ROWS]


def _cells(row: str, delimiter: str) -> list[str]:
    return row.split("\t") if delimiter == "\t" else next(csv.reader([row], delimiter=delimiter))


def _is_json(file: File, text: str) -> bool:
    suffix = _suffix(file)
    is_likely = suffix in _JSON or _OPENS_AS_JSON.match(text)
    return bool(is_likely) and records_json.recognise(text, suffix)


def _has_header(file: File, text: str) -> bool:
    names = _NAMES | ({fold(file.choices.text), fold(file.choices.usual)} - {""})
    rows, is_table = _sample(text), _suffix(file) in _TABLES
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        for delimiter in "\t,;":
            cells = _cells(row, delimiter)
            known = sum(fold(cell) in names or is_id(cell) for cell in cells)
            if known > 1 or (known and is_table and not at):
                return True
    return False


def _entries(file: File, text: str, role: Role, warn: Warn) -> Entries:
    is_table = _suffix(file) not in _TABLES and _has_header(file, text)
    name = file.name + ".csv" * is_table
    decoded = File(name, text.encode(), choices=replace(file.choices, encoding="utf-8"))
    entries = read_entries(decoded, role, warn)
    file.found.update({key: value for key, value in decoded.found.items() if key != "encoding"})
    return entries


def _values(entries: Entries, field: str | None) -> Iterator[Any]:
    """Each record's list of words, or its sentence."""
    items = entries.records.items
    is_array = not (entries.records.lines or entries.records.keys)
    if is_array and all(isinstance(each, str) and len(each.split()) == 1 for each in items):
        yield items  # One list of words is all that the file holds.
        return
    for item, texts in zip(items, entries.texts, strict=True):
        value = item.get(field) if isinstance(item, dict) else item
        yield texts if len(texts) > 1 or isinstance(value, list) else _listed(texts[0])


def _listed(cell: str) -> list[str] | str:
    """The list that a cell spells in JSON or in Python, as data frames are saved; else the cell."""
    if not _LIST.fullmatch(cell):
        return cell
    try:
        return [_unquoted(each[0]) for each in _STRING.finditer(cell)]
    except (ValueError, SyntaxError):
        return cell


def _unquoted(string: str) -> str:
    if "\\" not in string:
        return string[1:-1]
    with warnings.catch_warnings(action="ignore"):  # They are about unknown escapes.
        word: str = json.loads(string) if string[0] == '"' else ast.literal_eval(string)
    return word.encode(errors="replace").decode()


def _written(values: list[Any], lines: Iterable[int]) -> str:
    sample = [item for each in values[:_SAMPLE_ROWS] if isinstance(each, list) for item in each]
    # A list whose items nearly all hold spaces is one of segmented sentences.
    are_words = is_vietnamese(" ".join(sample)) or (
        2 * sum(len(item.split()) > 1 for item in sample) <= len(sample)
    )
    output, written = StringIO(), 0
    for value, line in zip(values, lines, strict=True):
        words = [value] if isinstance(value, str) else map(as_word, value) if are_words else value
        ends = max(1, line - written)
        output.write("\n" * ends + " ".join(words).replace("\n", " "))
        written += ends
    return closed(output.getvalue()[1:])
