"""Tables as files for spreadsheets, READMEs and papers."""

import json
from collections.abc import Callable
from dataclasses import replace

from django.utils.text import slugify
from django.utils.translation import gettext as _

from bakeoff.errors import NotFound
from bakeoff.reports.exports import latex, markdown, spreadsheet
from bakeoff.reports.tables.overview import RankedBoard, RankedOverall, boards
from bakeoff.reports.tables.overview import overall as rankings
from bakeoff.reports.tables.sheet import Sheet
from scoring import File
from scoring.document import Document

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
    view = [ranked.document["runs"], slugify(ranked.document.get("category", ""), True)]
    stem = "-".join([*ranked.board.slugs, *filter(None, view)])
    return _file(stem, format, ranked.document, lambda: [boards.table(ranked, alone=True)])


def overall(ranked: RankedOverall, format: str) -> File:
    """The whole overall ranking, likewise. LaTeX sets many corpora in several tables."""
    document = ranked.document

    def tables() -> list[Sheet]:
        sheets = (
            rankings.for_print(ranked, alone=True) if format == "tex" else [rankings.table(ranked)]
        )
        first, *rest = (replace(s, name=f"{ranked.scope.slugs[-1]}/{s.name}") for s in sheets)
        corpora = ", ".join(each["name"] for each in document["corpora"])
        note = " ".join([first.note, _("Corpora: {names}.").format(names=corpora)])
        return [
            replace(first, title=f"{document['names']['phase']} · {first.title}", note=note),
            *rest,
        ]

    stem = "-".join([*ranked.scope.slugs, "overall", document["runs"]])
    return _file(stem, format, document, tables)


def _file(stem: str, format: str, document: Document, tables: Callable[[], list[Sheet]]) -> File:
    if format == "json":
        text = json.dumps(document, ensure_ascii=False, indent=1) + "\n"
    elif format in _WRITERS:
        first, *rest = tables()
        signed = _("Signature: {signature}").format(signature=document["signature"])
        others = (f"{label}: {each}" for label, each in document.get("signatures", {}).items())
        first = replace(first, note=" ".join([first.note, signed, *others]))
        text = "\n".join(map(_WRITERS[format], [first, *rest]))
    else:
        message = _("There is no such format. End the address with one of: {formats}.")
        raise NotFound(message.format(formats=", ".join(MEDIA_TYPES)))
    return File(f"{stem}.{format}", text.encode())
