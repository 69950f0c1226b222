"""CSV for Excel and its like."""

import csv
import io

from bakeoff.reports.tables.sheet import MISSING, Cell, Sheet
from bakeoff.text import inert


def table(table: Sheet) -> str:
    """Every column, unrounded. Without the byte order mark, Excel would garble Chinese."""
    labelled = any(band.label and band.rows for band in table.bands)
    out = io.StringIO()
    writer = csv.writer(out)
    labels = [table.banded_by] * labelled + [column.label for column in table.columns]
    writer.writerow(map(inert, labels))
    for band in table.bands:
        lead = [inert(band.label)] * labelled
        writer.writerows([*lead, *map(_value, row.cells)] for row in band.rows)
    return "\N{BYTE ORDER MARK}" + out.getvalue()


def _value(cell: Cell) -> str | float:
    if cell.value is not None:
        return cell.value
    return "" if cell == MISSING else inert(cell.text)
