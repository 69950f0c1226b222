"""Reads the labels of a run, of the gold or of training data."""

from collections.abc import Sequence
from typing import Any

from scoring.errors import InputError
from scoring.files import File
from scoring.files.records_fields import quoted
from scoring.files.roles import Role
from scoring.kind import Warn
from scoring.kinds.classification import names
from scoring.kinds.classification.classes import Classes, is_number, tidy
from scoring.kinds.classification.label_field import take_labels
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.layouts import Expected
from scoring.kinds.classification.splitting import SEPARATOR, split
from scoring.kinds.classification.table import Table
from scoring.language import gettext as _

#: What a record has in its field of labels: one string, or a list.
Answer = str | tuple[str, ...]


class Answers:
    """A file's labels. Most answers recur, and each distinct one is read once."""

    def __init__(self, file: File, role: Role, expected: Expected, warn: Warn) -> None:
        self.table = table = Table(file, expected, warn)
        self.values: list[Answer] = take_labels(table, role)
        if not table.records.plain:
            self.values = [self._answer(value, at) for at, value in enumerate(self.values)]
        distinct = dict.fromkeys(self.values)
        # With no classes to go by, spaces are separators where nothing else is.
        by_spaces = role is names.GOLD and not any(
            isinstance(each, tuple) or SEPARATOR.search(each) for each in distinct
        )
        self.labels = {each: self._labels(each, by_spaces) for each in distinct}

    def place(self, answer: Answer) -> str:
        return self.table.records.place(self.values.index(answer))

    def encode(self, classes: Classes, places: Sequence[int] | None = None) -> Labelling:
        """The labels of the records at these places, or of all. Refuses one that is not allowed."""
        codes = {}
        for answer, labels in self.labels.items():
            found = {label: classes.find(label) for label in labels}
            if unknown := [label for label, code in found.items() if code is None]:
                raise InputError(_not_allowed(self.place(answer), unknown[0], classes))
            codes[answer] = sorted({code for code in found.values() if code is not None})
        is_whole = places is None or places == range(len(self.values))
        values = self.values if is_whole else [self.values[at] for at in places or ()]
        return Labelling.of(values, codes)

    def _answer(self, value: Any, at: int) -> Answer:
        if isinstance(value, str):
            return value
        members = value if isinstance(value, list) else [] if value is None else [value]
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
    answers = Answers(file, names.RUN, expected, warn)
    table = answers.table
    table.take_ids()
    places = table.places(expected.ids)
    run = answers.encode(expected.classes, places)
    if table.ids is None and table.rest and not table.is_headless and file.choices.id:
        message = _("No field is named {name}, so the labels were taken in the order of the file.")
        warn(message.format(name=quoted([file.choices.id])))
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
        return f"{message} " + _("Give the class itself, not its probability.")
    if label.casefold() in ("nan", "none", "null", "na", "n/a", "?", "-"):
        return f"{message} " + _("To give no answer, leave it blank.")
    return message
