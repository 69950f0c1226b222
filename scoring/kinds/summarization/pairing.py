"""Pairs a file's texts with a test set's documents: by id, or else in order."""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.files.entries import Entries
from scoring.files.records_fields import quoted
from scoring.language import gettext as _

_WHOLE_NUMBER = re.compile(r"(\d++)(?:\.0++)?")


def pair(entries: Entries, ids: Sequence[str]) -> Sequence[int]:
    """For each document, the place of its entry. Refuses a file that has more or fewer."""
    if entries.ids is None:
        return _in_order(entries, len(ids))
    places = {each: at for at, each in enumerate(entries.ids)}
    if len(places) == len(ids) and all(each in places for each in ids):
        return [places[each] for each in ids]
    # Spreadsheets and data frames turn the id 007 into 7 or 7.0.
    loose = {_as_number(each): at for each, at in places.items()}
    wanted = dict.fromkeys(map(_as_number, ids))
    if len(loose) == len(places) == len(ids) == len(wanted) and loose.keys() == wanted.keys():
        return [loose[each] for each in wanted]
    raise InputError(_mismatch(entries, places, ids))


def filled_length(entries: Entries) -> int:
    """How many entries there are, leaving out blank lines at the end of plain text."""
    length = len(entries.texts)
    while entries.records.plain and length and not entries.records.items[length - 1].strip():
        length -= 1
    return length


def _in_order(entries: Entries, count: int) -> range:
    found = len(entries.texts)
    if filled_length(entries) <= count <= found:
        return range(count)
    if entries.records.plain:
        message = _(
            "Lines in the file: {found}. Documents in the test set: {count}. Plain text needs one "
            "line for each document, in the order of the input, and no title. Mark sentence "
            "breaks with <n>, or use JSON Lines with “id” and “text”."
        )
    else:
        message = _(
            "Texts in the file: {found}. Documents in the test set: {count}. "
            "Give one text for each document, with its “id” or in the order of the input."
        )
    raise InputError(message.format(found=found, count=count))


def _as_number(id: str) -> str:
    found = _WHOLE_NUMBER.fullmatch(id)
    return (found[1].lstrip("0") or "0") if found else id


def _mismatch(entries: Entries, places: dict[str, int], ids: Sequence[str]) -> str:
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
    return " ".join([*problems, _("Give one text for each id of the test set's input.")])
