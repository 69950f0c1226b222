"""A kind of task in which each line of the input gets one label."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from scoring import Dataset, File, InputError, Kind, Metric, Options, read_lines

Warn = Callable[[str], None]
MOST_CLASSES = 100


class LabelOptions(Options):
    classes: str = Field("", description="The labels, with commas between. Default: the gold's.")


class Input(NamedTuple):
    size: int
    classes: list[str]


class Gold(NamedTuple):
    labels: list[str]
    classes: list[str]
    majority: str


class Labels(Kind[Input, Gold, list[str]]):
    name = "labels"
    title = "Classification"
    options = LabelOptions
    metrics = (
        Metric("accuracy", "Accuracy", "The share of items with the right label."),
        Metric("macro_f", "Macro F", "The mean over the classes of each one's F."),
        Metric("error_rate", "Error rate", "The share of wrong labels.", higher_is_better=False),
    )
    ranking_metric = "macro_f"
    run_format = "Plain text with one label a line, in the order of the input."
    methods = {"baseline": "The baseline gives every item the commonest training label."}

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        labels = lines(gold, warn)
        named = options.classes.split(",") if options.classes else labels
        classes = sorted({label.strip() for label in named} - {""})
        if len(classes) > MOST_CLASSES or any("," in label for label in classes):
            raise InputError(f"Use at most {MOST_CLASSES} labels, one a line and with no commas.")
        texts = lines(input, warn) if input else [f"Item {n + 1}" for n in range(len(labels))]
        check(labels, Input(len(texts), classes), "gold")
        majority = []
        if training:
            seen = [line.split("\t")[0].strip() for line in lines(training, warn)]
            check(seen, Input(len(seen), classes), "training file")
            majority = [Counter(seen).most_common(1)[0][0]]
        resolved = {"classes": ",".join(classes)}
        return Dataset(self.join(texts), self.join(labels), self.join(majority), resolved)

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Input:
        return Input(input.count(b"\n"), options["classes"].split(","))

    def read_run(self, file: File, input: Input, warn: Warn) -> list[str]:
        labels = lines(file, warn)
        check(labels, input, "run")
        return labels

    def load_gold(self, dataset: Dataset) -> Gold:
        labels = dataset.gold.decode().split("\n")[:-1]
        classes = dataset.options["classes"].split(",")
        return Gold(labels, classes, dataset.training.decode().strip())

    def count(self, run: list[str], gold: Gold) -> NDArray[Any]:
        given = np.array(run)[:, None] == np.array(gold.classes)
        wanted = np.array(gold.labels)[:, None] == np.array(gold.classes)
        return np.hstack([given & wanted, given, wanted]).astype(np.uint8)

    def measure(self, totals: NDArray[Any]) -> dict[str, NDArray[Any]]:
        right, given, wanted = np.hsplit(totals, 3)
        accuracy = right.sum(axis=1) / wanted.sum(axis=1)
        # A class that neither the run nor the gold uses has no F, and is left out of the mean.
        macro_f = np.nanmean(2 * right / (given + wanted), axis=1)
        return {"accuracy": accuracy, "macro_f": macro_f, "error_rate": 1 - accuracy}

    def perfect_run(self, gold: Gold) -> list[str]:
        return gold.labels

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return ["baseline"] if dataset.training else []

    def reference_run(self, role: str, gold: Gold) -> File:
        return File("majority.txt", self.join([gold.majority] * len(gold.labels)))


def lines(file: File, warn: Warn) -> list[str]:
    """The lines that are not blank."""
    return [line.strip() for line in read_lines(file, warn) if line.strip()]


def check(labels: Sequence[str], input: Input, what: str) -> None:
    """Refuse an unknown label or the wrong number of them."""
    for number, label in enumerate(labels, 1):
        if label not in input.classes:
            raise InputError(
                f"Label {number} of the {what} is “{label[:40]}”. "
                f"Use one of: {', '.join(input.classes)}."
            )
    if len(labels) != input.size:
        raise InputError(
            f"The {what} has {len(labels)} labels for {input.size} items. Give one for each item."
        )
