"""Keeps what messages and views quote short and safe to print."""

from collections.abc import Sequence

from scoring.files.file import printable

_LISTED = 5


def quoted(text: str, around: int = 0, width: int = 24) -> str:
    """At most `width` characters from just before `around`, with an ellipsis at each cut."""
    start = max(0, min(around - width // 4, len(text) - width))
    shown = printable(text[start : start + width].replace("\t", " "))
    return "…" * (start > 0) + shown + "…" * (start + width < len(text))


def listed(numbers: Sequence[int]) -> str:
    """The first few numbers."""
    return ", ".join([*map(str, numbers[:_LISTED]), *["…"] * (len(numbers) > _LISTED)])
