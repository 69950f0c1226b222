"""The 2005 rule: two runs differ when their intervals on a proportion do not overlap."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from scoring.kind import Array
from scoring.language import gettext_noop
from scoring.rubric import Rubric
from scoring.significance.method import Method, Scored, Wording


class Binomial(Method):
    name = gettext_noop("binomial")
    uses_margins = True
    wording = Wording(
        label=gettext_noop("2005 rule"),
        choice=gettext_noop("The 2005 rule: binomial intervals that do not overlap"),
        advice=gettext_noop(
            "We recommend the bootstrap. The 2005 rule can split equally good systems far more "
            "often than 5% of the time; choose it only to compare with results that were "
            "published by it."
        ),
        legend="the 2005 binomial rule",
        rule=gettext_noop(
            "By the 2005 rule, two runs differ when their 95% binomial intervals do not overlap "
            "on at least one of: {metrics}."
        ),
        rule_in_paper=gettext_noop(
            "Two runs differ when their 95% binomial intervals on {metrics} do not overlap."
        ),
        tied=gettext_noop("{ahead} and {behind} have the same {metric}."),
        better=gettext_noop(
            "{ahead} is better than {behind} by {lead} in {metric}. "
            "By the 2005 rule, the two runs differ."
        ),
        ahead=gettext_noop(
            "{ahead} is ahead of {behind} by {lead} in {metric}. "
            "By the 2005 rule, that is not significant."
        ),
    )

    def can_test(self, run: Scored) -> bool:
        return True

    def differences(self, rubric: Rubric, runs: Sequence[Scored], count: int) -> Iterator[Array]:
        def columns(names: Collection[str]) -> Array:
            values = [run.metrics[name] for name in names for run in runs]
            return np.array(values, np.float64).reshape(len(names), len(runs)).T

        return differences(columns(rubric.margins), columns(rubric.margins.values()), count)


def margin(proportion: Array, trials: Array) -> Array:
    """Two standard errors of a proportion."""
    return 2 * np.sqrt(proportion * (1 - proportion) / trials)


def differences(proportions: Array, margins: Array, count: int) -> Iterator[Array]:
    """`Method.differences`, for arrays of shape (runs, proportions). One proportion is enough."""
    low, high = (proportions - margins).T.copy(), (proportions + margins).T.copy()
    for run in range(count):
        own, later = np.s_[:, run, None], np.s_[:, run + 1 :]
        yield np.logical_or.reduce((low[own] > high[later]) | (high[own] < low[later]))
