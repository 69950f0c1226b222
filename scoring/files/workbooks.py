"""Turns an Excel workbook into a table of text, which the other readers take as any other."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from io import BytesIO
from typing import Any

from scoring.errors import InputError
from scoring.files.file import File, too_large_unpacked_message
from scoring.files.records_fields import check_count, quoted
from scoring.language import gettext as _

SUFFIX = ".xlsx"
_MOST_COLUMNS = 256
#: What a cell counts for once short rows are filled out. An empty one takes no room in the file.
_CELL_BYTES = 16
#: Excel cuts a longer text without a word.
_LONGEST_CELL = 32_767
_ERRORS = {"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!"}
_NEEDS_QUOTES = re.compile(r'\A"|[\t\r\n]')
_QUOTED = re.compile(r'^"((?:[^"]++|"")*+)"$', re.MULTILINE)


def is_workbook(data: bytes) -> bool:
    if not data.startswith(b"PK\x03\x04"):
        return False
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {"[Content_Types].xml", "xl/workbook.xml"} <= set(archive.namelist())


def as_table(file: File, most: int) -> File:
    """Its one filled sheet, with tabs between cells. Unpacked, it may be `most` bytes."""
    with zipfile.ZipFile(BytesIO(file.data)) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > most:
        raise InputError(too_large_unpacked_message())
    try:
        if any(
            part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts
        ):
            raise zipfile.BadZipFile
        with warnings.catch_warnings(action="ignore"):  # They are about styles and the like.
            data = _filled_sheet(file.data, most)
    except (InputError, MemoryError):
        raise
    except Exception:  # The library passes on whatever its parsers raise.
        raise InputError(
            _("The Excel workbook is damaged or incomplete. Save it again, or save it as CSV.")
        ) from None
    name = file.name if file.name.lower().endswith(SUFFIX) else file.name + SUFFIX
    return replace(file, name=name, data=data, choices=replace(file.choices, encoding="utf-8"))


def _filled_sheet(data: bytes, most: int) -> bytes:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    book = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = [each for each in book.worksheets if any(map(bytes.strip, _lines(each)))]
        if len(sheets) > 1:
            message = _("The workbook has several sheets with data: {names}. Keep only one.")
            raise InputError(message.format(names=quoted([each.title for each in sheets])))
        table, width = BytesIO(), 0
        for rows, line in enumerate(_lines(sheets[0]) if sheets else (), 1):
            table.write(line)
            width = min(max(width, line.count(b"\t") + 1), _MOST_COLUMNS)
            # Any number of cells can share one long string.
            if max(table.tell(), rows * width * _CELL_BYTES) > most:
                raise InputError(too_large_unpacked_message())
        return table.getvalue().rstrip(b"\n") + b"\n"


def _lines(sheet: Any) -> Iterator[bytes]:
    sheet.reset_dimensions()  # Some programs state too few rows.
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        check_count(number)
        if len(row) > _MOST_COLUMNS and any(row[_MOST_COLUMNS:]):
            message = _("Row {row} has over {limit} columns. Remove those that are not needed.")
            raise InputError(message.format(row=number, limit=_MOST_COLUMNS))
        cells = [_cell(value, number) for value in row[:_MOST_COLUMNS]]
        yield "\t".join(cells).rstrip("\t").encode(errors="replace") + b"\n"


def _cell(value: object, row: int) -> str:
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    text = "" if value is None else str(value).replace("_x000D_", "")
    if text in _ERRORS:
        message = _(
            "Row {row} holds Excel's error {error}, as when a text that begins with “=” or “-” is "
            "taken for a formula. Format the cell as text, and put the text in again."
        )
        raise InputError(message.format(row=row, error=text))
    if len(text) == _LONGEST_CELL:
        message = _("Row {row} has a text that Excel has cut off. Use CSV or JSON Lines instead.")
        raise InputError(message.format(row=row))
    return '"{}"'.format(text.replace('"', '""')) if _NEEDS_QUOTES.search(text) else text


def unquoted(column: str) -> str:
    """The cells of a table of one column, without the quotation marks that `as_table` adds."""
    return _QUOTED.sub(lambda cell: cell[1].replace('""', '"'), column)
