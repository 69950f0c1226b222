"""Flags that may be given several times. None of them replaces an earlier one in silence."""

import glob
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from bakeoff.errors import Invalid

T = TypeVar("T")


def only(flag: str, given: Sequence[T] | None) -> T | None:
    if given and len(set(given)) > 1:
        raise Invalid(f"{flag} is given {len(given)} times. Keep one.")
    return given[0] if given else None


def paths(given: Sequence[Path]) -> list[Path]:
    """With each pattern such as `*.txt` expanded, which the shells of Windows leave to us."""
    found = []
    for path in given:
        matches = [] if path.exists() else sorted(glob.glob(str(path)))  # noqa: PTH207
        found += [Path(each) for each in matches] or [path]
    return found


def pairs(flag: str, form: str, given: Sequence[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for setting in given or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise Invalid(f"{flag} takes {form}, but “{setting}” has no “=”.")
        if found.setdefault(name, value) != value:
            raise Invalid(f"The {flag.lstrip('-')} {name} is given two values. Keep one.")
    return found
