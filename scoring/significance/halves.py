"""A paired t-test on random halves of the items, for a scorer that gives only totals.

A half's score strays from the whole's about as far as the whole's strays from the truth. The
halves' scores are spread into replicates, which are then read as the bootstrap's are.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from scoring.kind import Array
from scoring.language import gettext_noop
from scoring.significance.bootstrap import RESAMPLES, SEED, Bootstrap, tidy

HALVES = 20
#: The halves of fewer items are too much alike to tell anything.
FEWEST_ITEMS = 10


class Halves(Bootstrap):
    name = "halves"
    keeps_verdicts = False
    wording = replace(
        Bootstrap.wording,
        label=gettext_noop("Random halves"),
        choice=gettext_noop("Paired test on 20 random halves of the items, p < 0.05"),
        legend="a paired t-test on 20 random halves of the items, p < 0.05",
        rule=gettext_noop(
            "Two runs differ when a paired test of {metric} on 20 random halves of the items gives "
            "p < 0.05, and their scores are more than one step of the scorer's last digit apart."
        ),
        rule_in_paper=gettext_noop(
            "Each run was also scored on the same 20 random halves of the items (seed {seed}), "
            "whose spread estimates the standard error. Two runs differ when a two-sided paired "
            "t-test with that error gives p < {alpha}, and their scores are more than one step of "
            "the scorer's last printed digit apart."
        ),
        interval_of_pair=gettext_noop(
            "The interval comes from how much the lead varies between those halves."
        ),
        interval_in_paper=gettext_noop(
            "A score's 95% interval is Student's t interval from the same halves, with 19 degrees "
            "of freedom."
        ),
        rule_of_means=gettext_noop(
            "Two means differ when a two-sided paired t-test on 20 random halves of each corpus's "
            "items gives p < {alpha} (seed {seed}), and they are further apart than the scorer's "
            "rounding explains. Every mean in a group differs from every mean in later groups."
        ),
    )


def draw(items: int) -> list[Array]:
    """The rows of each half, in their own order. Every run on a test set meets the same ones."""
    stream = np.random.RandomState(SEED)
    return [np.sort(stream.permutation(items)[: items // 2]) for _ in range(HALVES)]


def replicates(whole: float | Array, halves: Array) -> Array:
    """From a score and its scores on the halves. Any leading axes are for several runs."""
    strays = halves - halves.mean(axis=-1, keepdims=True)
    return tidy(np.asarray(whole)[..., None] + strays @ _weights().T)


@cache
def _weights() -> Array:
    """Rows that turn the halves' strays into their standard deviation times Student's t."""
    from scipy.special import chdtri  # It is slow to import, and few commands need it.

    count, freedom = RESAMPLES // 2, HALVES - 1
    normals = np.random.RandomState(SEED).standard_normal((count, HALVES))
    left, _, right = np.linalg.svd(normals - normals.mean(axis=1, keepdims=True), False)
    white = np.sqrt(count) * left[:, :freedom] @ right[:freedom]
    quantiles = chdtri(freedom, 1 - (np.arange(count) + 0.5) / count)
    rows = white / np.sqrt(quantiles)[:, None]
    return np.concatenate([rows, -rows])


def exceeds(difference: float | Array, unit: float | Array) -> Array:
    """Whether rounding alone cannot explain a difference. Decimals are inexact in binary."""
    return np.abs(difference) > np.multiply(unit, 1.001)


def beyond_rounding(differences: Iterable[Array], scores: Array, units: Array) -> Iterator[Array]:
    """`Method.differences`, less the pairs that are at most one printed unit apart.

    The finer of a pair's units counts, since a scorer may print 0.5 for 0.500.
    """
    for run, differ in enumerate(differences):
        later = np.s_[run + 1 :]
        yield differ & exceeds(scores[later] - scores[run], np.minimum(units[later], units[run]))
