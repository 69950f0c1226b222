"""A file's records, with the fields that hold their ids, labels and texts."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any

from scoring.errors import InputError
from scoring.files import File, choosing
from scoring.files.choosing import Field
from scoring.files.entries import Entries
from scoring.files.pairing import Misfit, filled_length, pair
from scoring.files.records_fields import fold, quoted
from scoring.kind import Warn
from scoring.kinds.classification import names
from scoring.kinds.classification.classes import MAX_CLASSES, is_number
from scoring.kinds.classification.layouts import Expected, read_layout
from scoring.language import gettext as _
from scoring.language import gettext_noop

_MISFIT = Misfit(
    lines=gettext_noop(
        "Lines in the file: {found}. Items in the test set: {count}. Plain text needs one line "
        "for each item, in the order of the input, and no title."
    ),
    records=gettext_noop(
        "Records in the file: {found}. Items in the test set: {count}. "
        "Give one for each item, with its “id” or in the order of the input."
    ),
    ids=gettext_noop("Give one record for each id of the test set's input."),
)


class Table:
    """Lines and bare values have no fields."""

    def __init__(self, file: File, expected: Expected, warn: Warn, is_prose: bool = False) -> None:
        self.file, self.expected, self.warn = file, expected, warn
        self.records = read_layout(file, expected, warn, is_prose=is_prose)
        if not self.records.items:
            raise InputError(_("The file holds no items. Check that it is the right one."))
        #: By their folded names.
        self.fields = self._fields() if isinstance(self.records.items[0], dict) else {}
        self.is_headless = list(self.fields) == [str(at + 1) for at in range(len(self.fields))]
        self.ids: list[str] | None = None
        #: The fields that are spoken for.
        self.taken: list[Field] = []

    @property
    def rest(self) -> list[Field]:
        taken = {"", *(each.name for each in self.taken)}
        return [each for each in self.fields.values() if each.name not in taken]

    @property
    def length(self) -> int:
        """How many items there are, leaving out blank lines at the end."""
        return filled_length(self._entries(None))

    def column(self, field: Field) -> list[Any]:
        if len(field.spellings) == 1:
            with suppress(KeyError):
                return list(map(itemgetter(field.name), self.records.items))
        values = []
        for at, item in enumerate(self.records.items):
            found = [item[name] for name in field.spellings if name in item]
            if len(found) != 1:
                message = _("{place} must have the field {name} exactly once.")
                place = self.records.place(at)
                raise InputError(message.format(place=place, name=quoted([field.name])))
            values += found
        return values

    def id_field(self) -> Field | None:
        if self.records.keys is not None:
            return None
        chosen = self.fields.get(fold(self.file.choices.id)) if self.file.choices.id else None
        if chosen and chosen not in self.taken:
            return chosen
        if self.is_headless:
            return next(filter(holds_ids, self.rest), None)
        name = names.id_among([each.name for each in self.rest])
        return self.fields[fold(name)] if name else self._known_ids()

    def take_ids(self) -> None:
        """Find the ids, if there are any, among the fields that are left."""
        ids: list[Any] | None = self.records.keys
        if field := self.id_field():
            self.taken.append(field)
            ids, self.file.found["id"] = self.column(field), field.name
        if ids is None:
            return
        for at, each in enumerate(ids):
            if not isinstance(each, str) or not each.strip():
                message = _("{place} has no id. Give it one, as a string or a number.")
                raise InputError(message.format(place=self.records.place(at)))
        self.ids = [each.strip() for each in ids]
        if repeated := [each for each, count in Counter(self.ids).items() if count > 1]:
            second = self.ids.index(repeated[0], self.ids.index(repeated[0]) + 1)
            message = _("{place} repeats an id. Give each item one record. Repeated: {ids}.")
            raise InputError(message.format(place=self.records.place(second), ids=quoted(repeated)))

    def places(self, ids: Sequence[str]) -> Sequence[int]:
        """For each of the test set's items, the place of its record."""
        if self.ids and self.ids == numbered(len(ids), 0) and list(ids) == numbered(len(ids)):
            self.warn(_("The ids count from 0, not 1, so the records were taken in order."))
            return range(len(ids))
        return pair(self._entries(self.ids), ids, _MISFIT)

    def _entries(self, ids: list[str] | None) -> Entries:
        return Entries([[]] * len(self.records.items), ids, self.records)

    def _known_ids(self) -> Field | None:
        """A field of any name that holds the test set's own ids."""
        ids = self.expected.ids
        known = set(ids) if self.rest and list(ids) != numbered(len(ids)) else set()
        return next((x for x in self.rest if holds_ids(x) and known.issuperset(x.texts)), None)

    def _fields(self) -> dict[str, Field]:
        items, spellings = self.records.items, {}
        for at, item in enumerate(items):
            if not isinstance(item, dict):
                message = _(
                    "{place} is not a record with named fields, as the first is. Remove it."
                )
                raise InputError(message.format(place=self.records.place(at)))
            spellings.update(item)
        if len(spellings) > 2 * MAX_CLASSES:
            message = _("The records have over {limit} fields. Remove those that are not needed.")
            raise InputError(message.format(limit=2 * MAX_CLASSES))
        sample = items[:3] + items[3 :: len(items) // choosing.SAMPLED + 1]
        fields: dict[str, Field] = {}
        for name in spellings:
            field = fields.setdefault(fold(name), Field([], []))
            field.spellings.append(name)
            field.sample.extend(item[name] for item in sample if name in item)
        return fields


def numbered(count: int, first: int = 1) -> list[str]:
    return list(map(str, range(first, first + count)))


def holds_ids(field: Field) -> bool:
    """A few may repeat, which is then refused. Fractions are a model's confidence."""
    texts = field.texts
    if field.is_prose or any(is_number(x) and not float(x).is_integer() for x in texts):
        return False
    has_digits = all(any(map(str.isdigit, text)) for text in texts if text)
    return 2 * len(set(texts)) > len(texts) if has_digits else len(set(texts)) == len(texts)
