"""Pairs a file's texts with a test set's items: by id, or else in order."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.files.entries import Entries
from scoring.files.records_fields import quoted
from scoring.language import gettext as _
from scoring.language import joined

_WHOLE_NUMBER = re.compile(r"(\d++)(?:\.0++)?")


@dataclass(frozen=True)
class Misfit:
    """A kind's words, in English, for a file that does not fit its items."""

    #: For too many or too few lines of plain text, and records. Both take {found} and {count}.
    lines: str
    records: str
    #: Follows a list of the missing and the unknown ids.
    ids: str


def pair(entries: Entries, ids: Sequence[str], misfit: Misfit) -> Sequence[int]:
    """For each item, the place of its entry. Refuses a file that has more or fewer."""
    if entries.ids is None:
        return _in_order(entries, len(ids), misfit)
    places = {each: at for at, each in enumerate(entries.ids)}
    if len(places) == len(ids) and all(each in places for each in ids):
        return [places[each] for each in ids]
    # Spreadsheets and data frames turn the id 007 into 7 or 7.0.
    loose = {as_number(each): at for each, at in places.items()}
    wanted = dict.fromkeys(map(as_number, ids))
    if len(loose) == len(places) == len(ids) == len(wanted) and loose.keys() == wanted.keys():
        return [loose[each] for each in wanted]
    raise InputError(joined(" ", [*_mismatch(entries, places, ids), _(misfit.ids)]))


def filled_length(entries: Entries) -> int:
    """How many entries there are, leaving out blank lines at the end of plain text."""
    length = len(entries.texts)
    while entries.records.plain and length and not entries.records.items[length - 1].strip():
        length -= 1
    return length


def _in_order(entries: Entries, count: int, misfit: Misfit) -> range:
    found = len(entries.texts)
    if filled_length(entries) <= count <= found:
        return range(count)
    message = _(misfit.lines if entries.records.plain else misfit.records)
    raise InputError(message.format(found=found, count=count))


def as_number(id: str) -> str:
    """An id as a spreadsheet would have it."""
    found = _WHOLE_NUMBER.fullmatch(id)
    return (found[1].lstrip("0") or "0") if found else id


def _mismatch(entries: Entries, places: dict[str, int], ids: Sequence[str]) -> list[str]:
    known = set(ids)
    missing = [each for each in ids if each not in places]
    unknown = [each for each in places if each not in known]
    problems = []
    if missing:
        message = _("Missing ids ({count}): {ids}.")
        problems.append(message.format(count=len(missing), ids=quoted(missing)))
    if unknown:
        message = _("{place} has an id that is not in the test set. Unknown ids ({count}): {ids}.")
        place = entries.records.place(places[unknown[0]])
        problems.append(message.format(place=place, count=len(unknown), ids=quoted(unknown)))
    return problems
