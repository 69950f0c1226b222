"""What commands print. Users' text is shown as text, never as markup or terminal escapes."""

import os
import sys

from bakeoff.text import without_controls


def printable(text: object) -> str:
    """The text on one line, with anything that a terminal would act on spelled out."""
    return without_controls(str(text), lambda found: ascii(found[0])[1:-1])


def tell(message: str) -> None:
    """Write a note, warning or refusal to standard error, after any results so far."""
    try:
        sys.stdout.flush()
    except OSError:
        # Drop what cannot be written, or Python would fail on it again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    print(*map(printable, message.split("\n")), sep="\n  ", file=sys.stderr)
