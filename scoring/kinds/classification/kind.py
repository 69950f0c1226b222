"""Classification as a kind of task."""

import copy
import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.analysis import Examples, View
from scoring.errors import InputError
from scoring.files import File
from scoring.kind import Array, Dataset, Kind, Metric, Warn
from scoring.kinds.classification import analysis, answers
from scoring.kinds.classification.classes import Classes
from scoring.kinds.classification.dataset import (
    Gold,
    clean,
    dump_labels,
    load_gold,
    load_input,
    preview,
)
from scoring.kinds.classification.labelling import Labelling
from scoring.kinds.classification.layouts import Expected
from scoring.kinds.classification.metrics import METRICS, POSITIVE_METRICS, count, measure
from scoring.kinds.classification.options import ClassificationOptions
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.registry import parse_options

_ONE_LABEL = gettext_noop(
    "Send one label for each item: plain text with one label a line, in the order of the input, "
    "or CSV, TSV, Excel, JSON or JSON Lines with the fields “id” and “label”, in any order. "
    "Leave a label blank to give no answer."
)
_SEVERAL_LABELS = gettext_noop(
    "Send the labels of each item, with commas between them or as a JSON list: plain text with "
    "one item a line, in the order of the input, or CSV, TSV, Excel, JSON or JSON Lines with the "
    "fields “id” and “labels”, in any order. An item may have no label."
)
#: What a signature can spell out. Anything else goes by a digest.
_SHORT = re.compile(r"[\w,.+-]{0,40}")


class Classification(Kind[Expected, Gold, Labelling]):
    """Precision, recall and F by class, from counts that stay sparse."""

    name = "classification"
    title = gettext_noop("Classification")
    metrics: Sequence[Metric] = METRICS
    ranking_metric = "macro_f"
    plots = (("macro_recall", "macro_precision"),)
    highlights = ("accuracy",)
    options = ClassificationOptions
    suffix = ".jsonl"
    run_format = _ONE_LABEL
    methods = {
        "metrics": gettext_noop(
            "Precision, recall and F were computed for each class in the gold, with 0 where they "
            "are undefined. Macro scores are their unweighted means, weighted F weights each "
            "class by its count in the gold, and micro F comes from the summed counts. Accuracy "
            "is the share of items labelled exactly right. An item left unanswered lowers recall "
            "but not precision."
        ),
        "baseline": gettext_noop(
            "The baseline gives every item the commonest label of the training data."
        ),
    }
    #: The code of the positive class, once there is data.
    _positive: int | None = None

    def configured(self, options: Mapping[str, Any]) -> "Classification":
        given: Any = parse_options(self, options)
        kind = copy.copy(self)
        kind.metrics = METRICS + POSITIVE_METRICS if given.positive else METRICS
        kind.run_format = _SEVERAL_LABELS if given.multilabel else _ONE_LABEL
        kind._positive = Classes.parse(given.classes).find(given.positive)
        return kind

    def signed(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        return {
            name: _abridged(value) if isinstance(value, str) else value
            for name, value in options.items()
            if value != ""
        }

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        return clean(gold, input, training, options, warn)

    def preview_data(self, dataset: Dataset, count: int) -> Sequence[Mapping[str, str]]:
        return preview(dataset, count)

    def preview_run(
        self, run: Labelling, input: Expected, count: int
    ) -> Sequence[Mapping[str, str]]:
        return [
            {
                gettext_noop("Id"): id,
                gettext_noop("Label"): ", ".join(input.classes.names[code] for code in run[at]),
            }
            for at, id in enumerate(input.ids[:count])
        ]

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Expected:
        return load_input(input, options)

    def load_gold(self, dataset: Dataset) -> Gold:
        return load_gold(dataset)

    def read_run(self, file: File, input: Expected, warn: Warn) -> Labelling:
        return answers.read_run(file, input, warn)

    def count(self, run: Labelling, gold: Gold) -> Array:
        return count(run, gold.labels, len(gold.classes))

    def measure(self, totals: Array) -> Mapping[str, Array]:
        return measure(totals, self._positive)

    def perfect_run(self, gold: Gold) -> Labelling:
        return gold.labels

    def item_ids(self, gold: Gold) -> Sequence[str]:
        return gold.ids

    def join(self, items: Sequence[Any]) -> bytes:
        """As JSON. A label may be a number or None too, and an item a list or a set of labels."""
        return json.dumps(list(items), default=_plain).encode()

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return ("baseline",) if dataset.training else ()

    def reference_run(self, role: str, gold: Gold) -> File:
        labels = [[gold.commonest]] * len(gold.ids)
        return File(role + self.suffix, dump_labels(gold.ids, labels, gold.multilabel))

    def check_ranking(self, metric: str, options: Mapping[str, Any]) -> None:
        if metric == "positive_recall" or (metric == "macro_recall" and options.get("multilabel")):
            raise InputError(
                _("A run can get full recall just by giving every item the label. Rank by F.")
            )

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        return analysis.describe(gold)

    def analyse(self, run: Labelling, gold: Gold) -> Sequence[View]:
        return analysis.analyse(run, gold)

    def analyse_all(self, runs: Sequence[Labelling], gold: Gold) -> Sequence[View]:
        return analysis.analyse_all(runs, gold)

    def show(self, items: Sequence[int], runs: Mapping[str, Labelling], gold: Gold) -> Examples:
        return analysis.examples(_("Labels beside the gold"), items, runs, gold)


def _abridged(text: str) -> str:
    if _SHORT.fullmatch(text):
        return text
    return "sha256=" + hashlib.sha256(text.encode()).hexdigest()[:12]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return list(value)
    raise TypeError("This kind takes a label, or a list of labels, per item.")
