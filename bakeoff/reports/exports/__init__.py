"""Tables as files for spreadsheets, READMEs and papers."""

import json
from dataclasses import replace

from django.utils.translation import gettext as _

from bakeoff.errors import NotFound
from bakeoff.reports.exports import latex, markdown, spreadsheet
from bakeoff.reports.tables.overview import RankedBoard, boards
from scoring import File

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "md": "text/markdown; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
}
LABELS = {"csv": "CSV", "json": "JSON", "md": "Markdown", "tex": "LaTeX"}
_WRITERS = {"csv": spreadsheet.table, "md": markdown.table, "tex": latex.table}


def board(ranked: RankedBoard, format: str) -> File:
    """The whole board in one of the formats of `MEDIA_TYPES`, with its signature."""
    document = ranked.document
    if format == "json":
        text = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    elif format in _WRITERS:
        table = boards.table(ranked, alone=True)
        signed = _("Signature: {signature}").format(signature=document["signature"])
        text = _WRITERS[format](replace(table, note=f"{table.note} {signed}"))
    else:
        message = _("There is no such format. End the address with one of: {formats}.")
        raise NotFound(message.format(formats=", ".join(MEDIA_TYPES)))
    return File(f"{'-'.join([*ranked.board.slugs, document['runs']])}.{format}", text.encode())
