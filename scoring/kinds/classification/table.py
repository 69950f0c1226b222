"""A file's records, with the fields that hold their ids, labels and texts."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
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
from scoring.texts.parallel import numbers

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
        if name is None:
            return self._known_ids([*self.rest, *self._index])
        named = self.fields[fold(name)]
        if fold(name) in ("index", "idx") and self._counts_rows(named):
            name = names.id_among([each.name for each in self.rest if each is not named])
            other = self.fields[fold(name)] if name else named
            if self.are_ids(other):
                return other
        return named

    def are_ids(self, field: Field) -> bool:
        """Whether it holds the test set's ids."""
        return holds_ids(field) and self._expected_ids.issuperset(field.texts)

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
        if self.ids and self.ids == _from_zero(len(ids)) and list(ids) == numbers(len(ids)):
            self.warn(_("The ids count from 0, not 1, so the records were taken in order."))
            return range(len(ids))
        return pair(self._entries(self.ids), ids, _MISFIT)

    def warn_of_order(self, clues: Sequence[Field] = ()) -> None:
        """Say that order paired the records, if these fields or an index might tell otherwise."""
        if self.ids is None and (clues or self._index):
            message = _(
                "No field is named {name}, so the labels were taken in the order of the file."
            )
            self.warn(message.format(name=quoted([self.file.choices.id or "id"])))

    @cached_property
    def _expected_ids(self) -> set[str]:
        return set(self.expected.ids)

    @property
    def _index(self) -> list[Field]:
        """A data frame's column with no name, unless it only counts the rows."""
        field = self.fields.get("")
        return [field] if field and holds_ids(field) and not self._counts_rows(field) else []

    def _counts_rows(self, field: Field) -> bool:
        cells = [item.get(field.name) for item in self.records.items]
        return cells in (_from_zero(len(cells)), numbers(len(cells)))

    def _entries(self, ids: list[str] | None) -> Entries:
        return Entries([[]] * len(self.records.items), ids, self.records)

    def _known_ids(self, fields: Sequence[Field]) -> Field | None:
        """A field of any name that holds the test set's own ids."""
        ids = self.expected.ids
        has_own = fields and list(ids) != numbers(len(ids))
        return next(filter(self.are_ids, fields), None) if has_own else None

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


def _from_zero(count: int) -> list[str]:
    return list(map(str, range(count)))


def holds_ids(field: Field) -> bool:
    """A few may repeat, which is then refused. Fractions are a model's confidence."""
    texts = field.texts
    if field.is_prose or any(is_number(x) and not float(x).is_integer() for x in texts):
        return False
    has_digits = all(any(map(str.isdigit, text)) for text in texts if text)
    return 2 * len(set(texts)) > len(texts) if has_digits else len(set(texts)) == len(texts)
