"""The leaderboard's columns, and the counts that they are made from."""

from typing import Any

import numpy as np

from scoring.kind import Array, Metric
from scoring.kinds.classification.labelling import Labelling
from scoring.language import gettext_noop

METRICS = (
    Metric(
        "macro_f",
        gettext_noop("Macro F"),
        gettext_noop("The mean of each class's F, over the classes in the gold."),
        digits=4,
    ),
    Metric(
        "macro_precision",
        gettext_noop("Macro P"),
        gettext_noop("The mean of each class's precision, over the classes in the gold."),
        digits=4,
    ),
    Metric(
        "macro_recall",
        gettext_noop("Macro R"),
        gettext_noop("The mean of each class's recall, over the classes in the gold."),
        digits=4,
    ),
    Metric(
        "accuracy",
        gettext_noop("Accuracy"),
        gettext_noop("The share of items that are labelled exactly right."),
        digits=4,
    ),
    Metric(
        "micro_f",
        gettext_noop("Micro F"),
        gettext_noop("F from the counts of all the classes in the gold, added up."),
        headline=False,
        digits=4,
    ),
    Metric(
        "weighted_f",
        gettext_noop("Weighted F"),
        gettext_noop("The mean of each class's F, weighted by how often the gold has it."),
        headline=False,
        digits=4,
    ),
)
POSITIVE_METRICS = (
    Metric(
        "positive_f",
        gettext_noop("Positive F"),
        gettext_noop("F of the positive class's precision and recall."),
        digits=4,
    ),
    Metric(
        "positive_precision",
        gettext_noop("Positive P"),
        gettext_noop("The share of the items labelled positive that are so in the gold."),
        headline=False,
        digits=4,
    ),
    Metric(
        "positive_recall",
        gettext_noop("Positive R"),
        gettext_noop("The share of the gold's positive items that are labelled so."),
        headline=False,
        digits=4,
    ),
)


def count(run: Labelling, gold: Labelling, classes: int) -> Any:
    """For each item and class, whether both have it, the run has it, and the gold has it.

    Two last columns say whether the item is exactly right, and hold a 1.
    """
    from scipy import sparse

    given, wanted = run.matrix(classes), gold.matrix(classes)
    right = given.multiply(wanted)
    is_exact = 2 * np.diff(right.indptr) == run.sizes + gold.sizes
    ends = Labelling(
        np.flatnonzero(np.column_stack([is_exact, np.ones_like(is_exact)])).astype(np.int32) & 1,
        np.concatenate([[0], np.cumsum(is_exact + 1)]).astype(np.int32),
    )
    return sparse.hstack([right, given, wanted, ends.matrix(2)], format="csr")


def exact(statistics: Any) -> Array:
    """For each item, whether it is exactly right."""
    return statistics[:, [-2]].toarray().ravel().astype(bool)


def by_class(totals: Array) -> list[Array]:
    """How often each class is right, in the run, and in the gold."""
    return np.hsplit(totals[:, :-2], 3)


def scores(right: Array, given: Array, wanted: Array) -> dict[str, Array]:
    """Each is 0 where it would be 0/0."""
    return {
        "precision": right / np.maximum(given, 1),
        "recall": right / np.maximum(wanted, 1),
        "f": 2 * right / np.maximum(given + wanted, 1),
    }


def measure(totals: Array, positive: int | None) -> dict[str, Array]:
    right, given, wanted = by_class(totals)
    # A class that this gold lacks is never right, so its scores are 0 and add nothing to a sum.
    each, present = scores(right, given, wanted), wanted > 0
    support = wanted.sum(axis=1)
    values = {f"macro_{name}": each[name].sum(axis=1) / present.sum(axis=1) for name in each}
    values["accuracy"] = totals[:, -2] / totals[:, -1]
    values["micro_f"] = 2 * right.sum(axis=1) / (given.sum(axis=1, where=present) + support)
    values["weighted_f"] = (each["f"] * wanted).sum(axis=1) / support
    if positive is not None:
        values |= {f"positive_{name}": each[name][:, positive].copy() for name in each}
    return values
