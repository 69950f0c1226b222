"""Reads the labels of a run, of the gold or of training data."""

from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse
from typing import Any

from scoring.errors import InputError
from scoring.files import File
from scoring.files.records_fields import quoted
from scoring.files.roles import Role
from scoring.kind import Warn
from scoring.kinds.classification import names, quick
from scoring.kinds.classification.classes import Classes, is_number, tidy
from scoring.kinds.classification.label_field import take_labels
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.layouts import Expected
from scoring.kinds.classification.splitting import SEPARATOR, split
from scoring.kinds.classification.table import Table, holds_ids
from scoring.language import gettext as _

#: What a record has in its field of labels: one string, or a list.
Answer = str | tuple[str, ...]


class Answers:
    """A file's labels."""

    def __init__(self, file: File, role: Role, expected: Expected, warn: Warn) -> None:
        self.table = table = Table(file, expected, warn)
        self.values: list[Answer] = take_labels(table, role)
        if not table.records.plain and set(map(type, self.values)) != {str}:
            self.values = [self._answer(value, at) for at, value in enumerate(self.values)]
        self._role = role

    @cached_property
    def labels(self) -> dict[Answer, list[str]]:
        """The labels in each distinct answer."""
        distinct = dict.fromkeys(self.values)
        # With no classes to go by, spaces are separators where nothing else is.
        by_spaces = self._role is names.GOLD and not any(
            isinstance(each, tuple) or SEPARATOR.search(each) for each in distinct
        )
        return {each: self._labels(each, by_spaces) for each in distinct}

    def place(self, answer: Answer) -> str:
        return self.table.records.place(self.values.index(answer))

    def encode(self, classes: Classes, places: Sequence[int] | None = None) -> Labelling:
        """The labels of the records at these places, or of all. Refuses one that is not allowed."""
        values = self.values
        if places is not None and places != range(len(values)):
            values = [values[at] for at in places]
        if (exact := quick.as_spelled(values, classes, self.table.expected.multilabel)) is not None:
            return exact
        codes: dict[str, int] = {}
        for answer, labels in self.labels.items():
            for label in filterfalse(codes.__contains__, labels):
                if (code := classes.find(label)) is None:
                    raise InputError(_not_allowed(self.place(answer), label, classes))
                codes[label] = code
        return Labelling.of_lists([self.labels[each] for each in values], codes)

    def _answer(self, value: Any, at: int) -> Answer:
        if isinstance(value, str):
            return value
        if value is None:
            return ""
        members = value if isinstance(value, list) else [value]
        if not all(isinstance(each, str | bool) for each in members):
            message = _(
                "{place} has something other than a label where the label belongs. "
                "Give a string or a number, or a list of them."
            )
            raise InputError(message.format(place=self.table.records.place(at)))
        return tuple(each if isinstance(each, str) else str(each).lower() for each in members)

    def _labels(self, answer: Answer, by_spaces: bool) -> list[str]:
        expected = self.table.expected
        if isinstance(answer, tuple):
            written = list(answer)
        elif expected.multilabel:
            written = split(answer, expected.classes, by_spaces=by_spaces)
        else:
            written = [answer]
        labels = [label for each in written if (label := tidy(each))]
        if len(labels) > 1 and not expected.multilabel:
            message = _(
                "{place} has {count} labels, but an item has one unless the task sets the option "
                "multilabel. Give one label."
            )
        elif len(labels) > len(set(labels)) and set(labels) <= {"0", "1"}:
            message = _(
                "{place} seems to have a 0 or a 1 for each class. List the item's labels "
                "instead, or give each class a column that is named after it."
            )
        else:
            return labels
        raise InputError(message.format(place=self.place(answer), count=len(labels)))


def read_run(file: File, expected: Expected, warn: Warn) -> Labelling:
    if (run := quick.id_and_label(file, expected)) is not None:
        return run
    answers = Answers(file, names.RUN, expected, warn)
    table = answers.table
    table.take_ids()
    places = table.places(expected.ids)
    run = answers.encode(expected.classes, places)
    table.warn_of_order([each for each in table.rest if holds_ids(each) or each.is_prose])
    if not expected.multilabel and len(blank := (run.sizes == 0).nonzero()[0]):
        message = _(
            "{place} has no label. Such items count as abstentions, which cost recall and "
            "accuracy. Their ids ({count}): {ids}."
        )
        place, ids = table.records.place(places[blank[0]]), [expected.ids[at] for at in blank[:6]]
        warn(message.format(place=place, count=len(blank), ids=quoted(ids)))
    return run


def _not_allowed(place: str, label: str, classes: Classes) -> str:
    message = _("{place} has the label {label}, which is not allowed. Use one of: {classes}.")
    message = message.format(place=place, label=quoted([label]), classes=quoted(classes.names, 30))
    if is_number(label) and not float(label).is_integer():
        return message + " " + _("Give the class itself, not its probability.")
    if label.casefold() in ("nan", "none", "null", "na", "n/a", "?", "-"):
        return message + " " + _("To give no answer, leave it blank.")
    return message
