"""Items' categories, such as a domain or a language, and the rows of each."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from scoring.errors import FieldNeeded, InputError
from scoring.files import File, read_text
from scoring.files.entries import read_entries
from scoring.files.file import printable, shortened
from scoring.files.pairing import Misfit, pair
from scoring.files.records import read_records
from scoring.files.records_fields import IDS, check_count, fold, quoted
from scoring.files.roles import Role, Tier
from scoring.kind import Array, Warn
from scoring.language import gettext as _
from scoring.language import gettext_noop

#: A category with fewer items is not tested, and is as secret as the gold.
FEW_ITEMS = 30
MOST_CATEGORIES = 100
_LONGEST_NAME = 100
_TITLE_LINES = 20
#: Persian words and some emoji hold these.
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))
_DELIMITERS = "\t,;|"
_DELIMITER = re.compile(f"[{_DELIMITERS}]")
_QUOTED = re.compile(rf'"((?:[^"]++|"")*+)"(?=[{_DELIMITERS}]|$)')

_ROLE = Role(
    "category",
    [Tier("category categories"), Tier("domain genre language phenomenon slice")],
    others="",
)
_MISFIT = Misfit(
    lines=gettext_noop(
        "Lines in the file: {found}. Items in the test set: {count}. Give one category a line, "
        "in the order of the gold, or records with “id” and “category”."
    ),
    records=gettext_noop(
        "Records in the file: {found}. Items in the test set: {count}. "
        "Give one for each item, with “id” and “category”."
    ),
    ids=gettext_noop("Give one category for each id of the test set."),
)


def read_categories(
    file: File, ids: Sequence[str], in_gold: Callable[[], Sequence[str]], warn: Warn
) -> list[str]:
    """The category of each of these ids; "" for none. `in_gold` gives them in the gold's order."""
    doubts: list[str] = []
    text = read_text(file, doubts.append)
    if _is_records(text, file.name):
        names, own_ids = _from_records(file, ids, warn)
    else:
        names, own_ids = _from_lines(text, file.name, ids), False
        for doubt in doubts:
            warn(doubt)
    if not own_ids:
        by_id = dict(zip(in_gold(), names, strict=True))
        names = [by_id[each] for each in ids]
    names = [" ".join(name.split()) for name in names]
    _check(names, warn)
    return names


def sizes(names: Sequence[str]) -> dict[str, int]:
    """The number of items in each category, in the order of the names."""
    return dict(sorted(Counter(filter(None, names)).items()))


def members(names: Sequence[str]) -> dict[str, Array]:
    """The rows of each category, by name, in the order of the names."""
    distinct, numbers = np.unique(np.array(names, object), return_inverse=True)
    return {name: np.flatnonzero(numbers == at) for at, name in enumerate(distinct) if name}


def _is_records(text: str, name: str) -> bool:
    """Lines may have more fields after a tab, so a table is one only by its header."""
    text = text.lstrip()
    if text.startswith(("{", "[")):
        return not read_records(text, name, _ROLE.names).plain
    for at, line in enumerate(text.split("\n", _TITLE_LINES)[:_TITLE_LINES]):
        written = _DELIMITER.split(line)
        cells = {fold(cell.strip('" ')) for cell in written}
        signs = [not cells.isdisjoint(names) for names in (_ROLE.names, IDS)]
        # A category may be spelled like a field's name, as Indonesian's “id” is.
        if len(cells) > 1 and (all(signs) or (any(signs) and not at)):
            return all(signs) or f"\n{written[0]}\t" not in text
    return False


def _from_records(file: File, ids: Sequence[str], warn: Warn) -> tuple[list[str], bool]:
    """The names, and whether they were found by id."""
    try:
        entries = read_entries(file, _ROLE, warn)
    except FieldNeeded as error:
        message = _("The file has the fields {names}. Name just one of them “category”.")
        raise InputError(message.format(names=quoted(list(error.rows), 30))) from None
    for at, texts in enumerate(entries.texts):
        if len(texts) > 1:
            message = _("{place} has several categories. Give each item one.")
            raise InputError(message.format(place=entries.records.place(at)))
    return [entries.texts[at][0] for at in pair(entries, ids, _MISFIT)], entries.ids is not None


def _from_lines(text: str, name: str, ids: Sequence[str]) -> list[str]:
    """Blank lines stand for items with no category, unless the others alone are enough."""
    check_count(text.count("\n"))
    lines, count = text.removesuffix("\n").split("\n"), len(ids)
    delimiters = _DELIMITERS if name.lower().endswith(".csv") else "\t"
    first = _first_cell(lines[0], delimiters)
    if fold(first) in _ROLE.names and len(lines) > count and lines.count(lines[0]) == 1:
        del lines[0]
    filled = [line for line in lines if line.strip()]
    if len(filled) == count:
        lines = filled
    elif len(lines) < count or any(line.strip() for line in lines[count:]):
        raise InputError(_(_MISFIT.lines).format(found=len(lines), count=count))
    starts = {_first_cell(line, _DELIMITERS) for line in filled if _DELIMITER.search(line)}
    if count > 1 and starts in (set(ids), set(map(str, range(count)))):
        raise InputError(_("The lines start with the items' ids. Add the header “id”, “category”."))
    return [_first_cell(line, delimiters) for line in lines[:count]]


def _first_cell(line: str, delimiters: str) -> str:
    if in_quotes := _QUOTED.match(line):
        return in_quotes[1].replace('""', '"')
    return re.split(f"[{delimiters}]", line, maxsplit=1)[0]


def _check(names: Sequence[str], warn: Warn) -> None:
    distinct = sorted(set(names) - {""})
    if not 0 < len(distinct) <= MOST_CATEGORIES:
        message = _(
            "Categories in the file: {count}. Give 1 to {limit}, each as the first "
            "tab-separated field of its item's line."
        )
        raise InputError(message.format(count=len(distinct), limit=MOST_CATEGORIES))
    for name in distinct:
        if len(name) > _LONGEST_NAME or not name.translate(_JOINERS).isprintable():
            message = _("The category “{name}” must be plain text of up to {limit} characters.")
            raise InputError(message.format(name=printable(shortened(name)), limit=_LONGEST_NAME))
    folded = [name.casefold() for name in distinct]
    if alike := [name for name in distinct if folded.count(name.casefold()) > 1]:
        message = _("These categories differ only in letter case, and are kept apart: {names}.")
        warn(message.format(names=quoted(alike)))
    if missing := names.count(""):
        warn(_("Items with no category: {count}.").format(count=missing))
    rest = len(names) - sum(size for size in sizes(names).values() if size >= FEW_ITEMS)
    if 0 < rest < min(FEW_ITEMS, len(names)):
        message = _(
            "Only {count} items lie outside the large categories. Whoever sees the scores of "
            "those and of the whole can work out how a run did on these few."
        )
        warn(message.format(count=rest))
