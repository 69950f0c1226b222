"""No test at all, for scores that come with no items to draw from."""

from collections.abc import Iterator, Sequence

import numpy as np

from scoring.kind import Array
from scoring.language import gettext_noop
from scoring.rubric import Rubric
from scoring.significance.method import Method, Scored, Wording

_RULE = gettext_noop(
    "There are no intervals or groups, because {metric} is given only for the whole test set, "
    "with no items to compare the runs on."
)
_AHEAD = gettext_noop("{ahead} is ahead of {behind} by {lead} in {metric}.")


class Untested(Method):
    name = "none"
    wording = Wording(
        label=gettext_noop("Not tested"),
        choice=gettext_noop("None: runs are ranked, with no intervals or groups"),
        legend="",
        rule=_RULE,
        rule_in_paper=_RULE,
        tied=gettext_noop("{ahead} and {behind} have the same {metric}."),
        better=_AHEAD,
        ahead=_AHEAD,
    )

    def can_test(self, run: Scored) -> bool:
        return False

    def differences(self, rubric: Rubric, runs: Sequence[Scored], count: int) -> Iterator[Array]:
        return (np.zeros(len(runs) - 1 - run, bool) for run in range(count))
