"""A few items as they were read, in the form in which they are stored and shown."""

from collections.abc import Mapping, Sequence

from scoring.files.file import shortened
from scoring.language import gettext

ITEMS = 3
_ROWS, _WIDTH = 9, 300

#: A row of headings, which are translated when shown, and then a row for each item.
Preview = list[list[str]]


def table(items: Sequence[Mapping[str, str]]) -> Preview:
    rows = items[:_ROWS]
    headings = list(dict.fromkeys(name for row in rows for name, text in row.items() if text))
    cells = [[_cell(row.get(name, "")) for name in headings] for row in rows]
    return [headings, *cells] if headings else []


def translated(preview: Preview) -> Preview:
    return [[*map(gettext, preview[0])], *preview[1:]] if preview else []


def _cell(text: str) -> str:
    start = "\n".join(shortened(line, _WIDTH) for line in text[:_WIDTH].expandtabs(4).split("\n"))
    return start + "…" * (len(text) > _WIDTH)
