"""Lets a host application translate messages. On its own the library speaks English."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def use(translate: Callable[[str], str]) -> None:
    """Pass every later message through `translate`."""
    global _translate
    _translate = translate


def gettext(message: str) -> str:
    """Translate a message now. Fill in values afterwards, with `str.format`."""
    return _translate(message)


def gettext_noop(message: str) -> str:
    """Mark a constant for translation by whoever shows it."""
    return message
