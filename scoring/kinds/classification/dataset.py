"""A test set's clean form: JSON Lines of ids and texts, and of ids and labels."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from scoring.errors import FieldNeeded, InputError
from scoring.files import File
from scoring.files.records_fields import quoted
from scoring.kind import Dataset, Warn
from scoring.kinds.classification import inputs, names
from scoring.kinds.classification.answers import Answers
from scoring.kinds.classification.classes import MAX_CLASSES, MAX_LENGTH, Classes, is_number
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.layouts import Expected
from scoring.kinds.classification.options import ClassificationOptions
from scoring.kinds.classification.splitting import split
from scoring.kinds.classification.table import Table
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.scorer import about, naming
from scoring.texts import stored
from scoring.texts.parallel import numbers

_FEW = 20


@dataclass(frozen=True, eq=False)
class Gold:
    """A test set, ready to score runs."""

    ids: Sequence[str]
    labels: Labelling
    classes: Classes
    multilabel: bool
    #: The training data's commonest label, if there is any.
    commonest: str
    #: `Dataset.input`, left unread until examples need the texts.
    input: bytes

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.input.split(b"\n")

    def text(self, item: int) -> str:
        return _text(json.loads(self._lines[item]))


def clean(
    gold: File, input: File | None, training: File | None, given: ClassificationOptions, warn: Warn
) -> Dataset:
    expected = Expected(Classes.parse(given.classes), given.multilabel)
    _check_count(len(expected.classes))
    with naming(gold):
        answers = Answers(gold, names.GOLD, expected, about(gold, warn))
        answers.table.take_ids()
        classes = expected.classes or _classes(answers, expected.classes)
    commonest = ""
    if training:
        with naming(training):
            seen = _training(training, gold, replace(expected, classes=classes), warn)
            classes = expected.classes or _classes(seen, classes)
            commonest = _commonest(seen.encode(classes), classes)
    with naming(input or gold):
        table, texts = _public(answers.table, input, warn)
    ids = table.ids or answers.table.ids or numbers(max(table.length, answers.table.length))
    with naming(gold):
        labels = _gold_labels(answers, ids, classes)
    with naming(input or gold):
        places = table.places(ids)
        texts = {name: [column[at] for at in places] for name, column in texts.items()}
        inputs.refuse_labels(texts, labels, classes)
    if input:
        answers.table.warn_of_order()
    inputs.warn_of_clues(ids, labels, classes, warn)
    public = (
        {"id": id} | {name: column[at] for name, column in texts.items()}
        for at, id in enumerate(ids)
    )
    hidden = ([classes.names[code] for code in labels[at]] for at in range(len(ids)))
    resolved = {"classes": str(classes), "positive": _positive(given.positive, classes)}
    return Dataset(
        stored.dump(public),
        dump_labels(ids, hidden, given.multilabel),
        commonest.encode(),
        given.model_dump() | resolved,
    )


def load_input(input: bytes, options: Mapping[str, Any]) -> Expected:
    ids = stored.load_ids(input)
    return Expected(Classes.parse(options["classes"]), options["multilabel"], ids)


def load_gold(dataset: Dataset) -> Gold:
    records, classes = stored.load(dataset.gold), Classes.parse(dataset.options["classes"])
    labels = Labelling.of_lists([_labels(record) for record in records], classes.codes)
    ids, multilabel = [record["id"] for record in records], dataset.options["multilabel"]
    return Gold(ids, labels, classes, multilabel, dataset.training.decode(), dataset.input)


def preview(dataset: Dataset, count: int) -> list[dict[str, str]]:
    public, hidden = (stored.load(each, count) for each in (dataset.input, dataset.gold))
    return [
        {
            gettext_noop("Id"): item["id"],
            gettext_noop("Input"): _text(item),
            gettext_noop("Gold"): ", ".join(_labels(gold)),
        }
        for item, gold in zip(public, hidden, strict=True)
    ]


def dump_labels(ids: Sequence[str], labels: Iterable[list[str]], multilabel: bool) -> bytes:
    return stored.dump(
        {"id": id, "labels": each} if multilabel else {"id": id, "label": each[0]}
        for id, each in zip(ids, labels, strict=True)
    )


def _training(file: File, gold: File, expected: Expected, warn: Warn) -> Answers:
    """Where its own fields leave a doubt, it is laid out like the gold."""
    try:
        return Answers(file, names.GOLD, expected, about(file, warn))
    except FieldNeeded:
        like_gold = file.choosing(usual=gold.choices.text or gold.choices.usual)
        return Answers(like_gold, names.GOLD, expected, lambda _repeated: None)


def _public(gold: Table, input: File | None, warn: Warn) -> tuple[Table, inputs.Texts]:
    if input is None:
        return gold, inputs.derived_texts(gold)
    table = Table(input, Expected(ids=gold.ids or ()), about(input, warn), is_prose=True)
    table.take_ids()
    return table, inputs.given_texts(table)


def _classes(answers: Answers, known: Classes) -> Classes:
    """The known classes, and those that this file adds."""
    added = {x: answer for answer, each in answers.labels.items() for x in each if x not in known}
    _check_count(len(known) + len(added))
    for label, answer in added.items():
        if len(label) > MAX_LENGTH:
            message = _(
                "{place} has a label of over {limit} characters. Check that this is the file of "
                "labels. If it has columns, add a first row that names one of them “label”."
            )
            raise InputError(message.format(place=answers.place(answer), limit=MAX_LENGTH))
    classes = Classes([*known.names, *added])
    if not answers.table.file.choices.is_accepted:
        _refuse_doubts(answers, classes)
    return classes


def _refuse_doubts(answers: Answers, classes: Classes) -> None:
    if alike := classes.lookalikes():
        message = _(
            "The labels {labels} differ only in how they are written. Spell them alike or, if "
            "they are different classes, list all classes in the option “classes”."
        )
        raise InputError(message.format(labels=quoted(alike)))
    table, first = answers.table, answers.values[0]
    if not table.is_headless or not isinstance(first, str) or answers.values.count(first) > 1:
        return
    message = _(
        "{place} has the label {label}, which no other line has. If it is a header, name the "
        "column “label”. If it is a class, list all classes in the option “classes”."
    ).format(place=answers.place(first), label=quoted([first]))
    others = [label for each, labels in answers.labels.items() if each != first for label in labels]
    is_new = bool(answers.labels[first]) and set(others).isdisjoint(answers.labels[first])
    if (
        is_new
        and others
        and all(map(is_number, others))
        and not is_number(answers.labels[first][0])
    ):
        raise InputError(message)
    if is_new and len(answers.values) > 3 * len(classes):
        table.warn(message)


def _check_count(count: int) -> None:
    if count > MAX_CLASSES:
        message = _(
            "There are {count} different labels, and the limit is {limit}. Check that they are "
            "labels. If the file has columns, add a first row that names one of them “label”."
        )
        raise InputError(message.format(count=count, limit=MAX_CLASSES))


def _gold_labels(answers: Answers, ids: Sequence[str], classes: Classes) -> Labelling:
    table = answers.table
    places = table.places(ids)
    labels, multilabel = answers.encode(classes, places), table.expected.multilabel
    if not len(labels.codes):
        raise InputError(_("The file holds no labels. Check that it is the right one."))
    if not multilabel and len(blank := np.flatnonzero(labels.sizes == 0)):
        message = _("{place} has no label. Give it one, or remove the item.")
        raise InputError(message.format(place=table.records.place(places[blank[0]])))
    if multilabel and len(places) < len(answers.values):
        table.warn(
            _(
                "Blank lines at the end were left out. If they are items with no labels, "
                "give the input too, or give each item an id."
            )
        )
    if len(labels) > 1 and labels.codes.min() == labels.codes.max() and not multilabel:
        table.warn(_("Every item has the same label. Check that this is the gold."))
    if 10 * len(np.unique(labels.codes)) > 9 * max(len(labels), _FEW) and not multilabel:
        table.warn(_("Nearly every item has a label of its own. Check that these are the labels."))
    if not multilabel and (joined := _joined(classes)):
        message = _("The label {label} was read as one class. If it is several, set “multilabel”.")
        table.warn(message.format(label=quoted([joined])))
    return labels


def _joined(classes: Classes) -> str | None:
    """A class that looks like a list of labels."""
    for name in classes.names:
        parts = split(name, Classes())
        if len(parts) > 1 and (name.startswith("[") or any(x in classes for x in parts)):
            return name
    return None


def _commonest(labels: Labelling, classes: Classes) -> str:
    """Of equally common labels, the first in the order of the classes."""
    if not len(labels.codes):
        raise InputError(_("The file holds no labels. Check that it is the right one."))
    return classes.names[np.bincount(labels.codes).argmax()]


def _positive(label: str, classes: Classes) -> str:
    if not label:
        return ""
    if (code := classes.find(label)) is None:
        message = _("The option positive cannot be {label}. Choose from: {classes}.")
        raise InputError(message.format(label=quoted([label]), classes=quoted(classes.names, 30)))
    return classes.names[code]


def _labels(record: dict[str, Any]) -> list[str]:
    return record["labels"] if "labels" in record else [record["label"]]


def _text(record: dict[str, str]) -> str:
    return "\n".join(text for name, text in record.items() if name != "id")
