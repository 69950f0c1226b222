"""Markdown, with tables as GitHub writes them."""

import re
from collections.abc import Iterable

from bakeoff.reports.tables.sheet import Cell, Sheet

# Besides CommonMark's marks: GitHub's maths, mentions and bare links.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def table(table: Sheet) -> str:
    table = table.printed()
    lines = [
        _line(escape(column.label) for column in table.columns),
        _line("--:" if column.numeric else ":--" for column in table.columns),
    ]
    for band in table.bands:
        if band.label:
            lines.append(_line([f"*{escape(band.label)}*", *[""] * (len(table.columns) - 1)]))
        lines += [_line(_cell(cell, row.quiet) for cell in row.cells) for row in band.rows]
    # Outside the table a bar is harmless, and a signature should be fit to copy.
    note = "|".join(map(escape, table.note.split("|")))
    blocks = [f"### {escape(table.title)}", "\n".join(lines), note]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _cell(cell: Cell, quiet: bool) -> str:
    if cell.leads_away:
        return f"<{cell.url.replace('|', '%7C')}>"
    mark = "**" if cell.best else "*" if quiet and cell.text else ""
    return mark + escape(cell.text) + mark


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"
