"""CSV for Excel and its like."""

import csv
import io
import re

from bakeoff.reports.tables.sheet import MISSING, Cell, Sheet

# Where the list separator is a semicolon, Excel starts a new cell after one, quoted or not.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@－＝＋＠])')


def table(table: Sheet) -> str:
    """Every column, unrounded. Without the byte order mark, Excel would garble Chinese."""
    labelled = any(band.label and band.rows for band in table.bands)
    out = io.StringIO()
    writer = csv.writer(out)
    labels = [table.banded_by] * labelled + [column.label for column in table.columns]
    writer.writerow(map(_inert, labels))
    for band in table.bands:
        lead = [_inert(band.label)] * labelled
        writer.writerows([*lead, *map(_value, row.cells)] for row in band.rows)
    return "\N{BYTE ORDER MARK}" + out.getvalue()


def _value(cell: Cell) -> str | float:
    if cell.value is not None:
        return cell.value
    return "" if cell == MISSING else _inert(cell.text)


def _inert(text: str) -> str:
    return _FORMULA.sub("'", text)
