"""What messages and views share: short, safe quotations, and how sentences are numbered."""

from collections.abc import Sequence

from scoring.files.file import printable
from scoring.language import gettext as _

_LISTED = 5


def quoted(text: str, around: int = 0, width: int = 24) -> str:
    """At most `width` characters from just before `around`, with an ellipsis at each cut."""
    start = max(0, min(around - width // 4, len(text) - width))
    shown = printable(text[start : start + width].replace("\t", " "))
    return "…" * (start > 0) + shown + "…" * (start + width < len(text))


def numbering() -> str:
    """For views that number sentences. A clean test set does not keep its files' line numbers."""
    return _(
        "Sentences are numbered from 1, and blank lines do not count. The numbers are the lines "
        "of the test input as downloaded from the site, and may not be those of other files."
    )


def marks_left_out(mark: str) -> str:
    return _(
        "The words are marked with “{mark}”. The marks, and any tags after them, were left out."
    ).format(mark=quoted(mark))


def listed(numbers: Sequence[int]) -> str:
    """The first few numbers."""
    return ", ".join([*map(str, numbers[:_LISTED]), *["…"] * (len(numbers) > _LISTED)])
