"""Cuts a text into rows and cells without making a string of each, which is most of the cost."""

import re
from dataclasses import dataclass, replace

import numpy as np

from scoring.errors import InputError
from scoring.kind import Array
from scoring.kinds.tagging.sentences import Tags, stretches, tidy
from scoring.language import gettext as _

MAX_CELLS = 20_000_000
_NEWLINE, _SPACE = ord("\n"), ord(" ")
_PADDING = re.compile(r" *+\t[ \t]*+| ++$|( ++)")


@dataclass(frozen=True, eq=False)
class Table:
    """The lines that are not blank."""

    data: bytes
    #: Where each cell lies in the data.
    starts: Array
    ends: Array
    #: For each row: its first cell, how many it has, its line, and whether it opens a sentence.
    cells: Array
    widths: Array
    lines: Array
    opens: Array

    @classmethod
    def of(cls, text: str) -> "Table":
        """A line with tabs is cut at those, and any other at its spaces."""
        if len(text) > MAX_CELLS and sum(map(text.count, "\n\t ")) > MAX_CELLS:
            message = _("The file has over {limit:,} tokens and tags. Send a smaller one.")
            raise InputError(message.format(limit=MAX_CELLS))
        has_both = "\t" in text and " " in text
        if has_both:
            text = "\n".join([_tabbed(line) if " " in line else line for line in text.split("\n")])
        data = f"\n{text}\n".encode()
        codes = np.frombuffer(data, np.uint8)
        gaps = np.flatnonzero(codes < _SPACE if has_both else codes <= _SPACE)
        is_newline = codes.take(gaps) == _NEWLINE
        starts, ends = gaps[:-1] + 1, gaps[1:]
        filled = np.flatnonzero(ends > starts)
        lines = np.cumsum(is_newline, dtype=np.int32).take(filled)
        steps = np.diff(lines, prepend=np.int32(-1))
        cells = np.flatnonzero(steps > 0)
        widths = np.diff(cells, append=len(filled))
        opens = steps.take(cells) > 1
        return cls(data, starts.take(filled), ends.take(filled), cells, widths, lines[cells], opens)

    def __len__(self) -> int:
        return len(self.cells)

    def line(self, row: int) -> str:
        """A row's cells, apart by single spaces."""
        first, last = self.cells[row], self.cells[row] + self.widths[row] - 1
        return tidy(self.data[self.starts[first] : self.ends[last]].decode())

    def texts(self, cells: Array) -> list[str]:
        return self.joined(cells).decode().split("\n")[:-1]

    def joined(self, cells: Array) -> bytes:
        """The cells, each with a line end."""
        starts = self.starts.take(cells)
        sizes = self.ends.take(cells) - starts + 1
        joined = np.frombuffer(self.data, np.uint8).take(stretches(starts, sizes))
        joined[np.cumsum(sizes) - 1] = _NEWLINE
        return joined.tobytes()

    def initials(self, cells: Array) -> Array:
        """The first byte of each cell."""
        return np.frombuffer(self.data, np.uint8).take(self.starts.take(cells))

    def tags(self, cells: Array) -> Tags:
        """The cells as tags. Most are “O”, and those need no string."""
        is_long = self.ends.take(cells) - self.starts.take(cells) > 1
        others = np.flatnonzero(is_long | (self.initials(cells) != ord("O")))
        found = Tags.of(self.texts(cells[others]))
        codes = np.full(len(cells), len(found.names))
        codes[others] = found.codes
        return Tags([*found.names, *["O"] * (len(others) < len(cells))], codes)

    def without(self, rows: list[int]) -> "Table":
        """A sentence that loses its first rows opens with the next."""
        if not rows:
            return self
        kept = np.delete(np.arange(len(self)), rows)
        opens = np.diff(np.cumsum(self.opens)[kept], prepend=-1) > 0
        cells, widths, lines = self.cells[kept], self.widths[kept], self.lines[kept]
        return replace(self, cells=cells, widths=widths, lines=lines, opens=opens)


def _tabbed(line: str) -> str:
    if "\t" not in line.strip(" \t"):
        return line.replace(" ", "\t")
    return _PADDING.sub(lambda found: found[1] or "\t", line.strip(" "))
