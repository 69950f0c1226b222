"""Keeps users' text from acting on what shows it: a terminal, XML, LaTeX or a spreadsheet."""

import re
from collections.abc import Callable

# Controls, line separators, the marks that reverse the direction of text, and non-characters.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Where the list separator is a semicolon, Excel starts a new cell after one, quoted or not.
_CELL, _SIGN = r"(?:^|(?<=[;\t\r\n]))", "[-=+@－＝＋＠]"
_FORMULA = re.compile(rf'{_CELL}(?=[\s"]*{_SIGN})')
_DISARMED = re.compile(rf"""{_CELL}'(?=[\s"']*{_SIGN})""")
_LINK = re.compile(r"https?://[^\s/?#<>\"\\@]+(?:[/?#][^\s<>\"\\]*)?", re.IGNORECASE)


def without_controls(text: str, stand_in: str | Callable[[re.Match[str]], str] = "") -> str:
    """The text on one line, with `stand_in` for each character that would act and not show."""
    return _CONTROLS.sub(stand_in, text)


def is_link(text: str) -> bool:
    """Whether the whole text is a web address, and so safe to follow."""
    return _LINK.fullmatch(text) is not None


def inert(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a formula."""
    return _FORMULA.sub("'", text)


def revived(text: str) -> str:
    """Undo `inert`."""
    return _DISARMED.sub("", text)
