"""Two runs on one test set: whether they differ, and by how much."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from django.utils.translation import gettext as _

from bakeoff.reports import charts, numbers
from bakeoff.reports.charts import lead
from bakeoff.reports.tables import board_rows, rules
from scoring import Metric
from scoring.ranking import Comparison, Contender, Order, compare_replicates, merit
from scoring.rubric import Rubric
from scoring.significance.methods import method_named

TAGS = ("A", "B")


@dataclass(frozen=True)
class Pair:
    """Two runs, judged by the very code that ranks their board."""

    rubric: Rubric
    metric: Metric
    first: Contender
    second: Contender

    @property
    def order(self) -> Order:
        return Order(self.rubric, self.metric.name, [self.first, self.second])

    @property
    def bootstrap(self) -> Comparison | None:
        """The first run's score minus the second's. None if either is undefined."""
        first, second = (run.metrics.get(self.metric.name) for run in (self.first, self.second))
        ours, theirs = self.first.replicates, self.second.replicates
        if first is None or second is None or ours is None or theirs is None:
            return None
        return compare_replicates(first - second, ours, theirs)

    def differs(self, method: str) -> bool:
        return self.bootstrap is not None and bool(self.order.differences(method, [0, 1])[0, 1])


@dataclass(frozen=True)
class Verdict:
    """What one significance method says of a pair."""

    method: str
    significant: bool
    sentence: str
    #: When this method counts two runs as different.
    rule: str


@dataclass(frozen=True)
class Finding:
    first: str
    second: str
    #: The verdict of the board's method, then those of the others.
    verdict: Verdict
    others: list[Verdict]
    figure: charts.Figure | None
    #: For each headline metric: its label, both values, their difference, and which is better.
    scores: list[tuple[str, str, str, str, int]]

    @property
    def significant(self) -> bool:
        return self.verdict.significant


def compare(pair: Pair, method: str) -> Finding:
    rubric, metric, first, second = pair.rubric, pair.metric, pair.first, pair.second
    values = [
        (each, first.metrics.get(each.name), second.metrics.get(each.name))
        for each in board_rows.shown_metrics(rubric, metric)
    ]
    scores = [_score(*each) for each in values if each[1:] != (None, None)]
    ahead, behind = pair.order.contenders
    # The better run's lead is positive, whichever way the metric runs.
    high, low = (ahead, behind) if metric.higher_is_better else (behind, ahead)
    test = Pair(rubric, metric, high, low).bootstrap
    if test is None:
        sentence = _("{metric} is undefined for one of these runs, so they cannot be tested.")
        untested = Verdict("", False, sentence.format(metric=_(metric.label)), "")
        return Finding(first.name, second.name, untested, [], None, scores)
    verdict, *others = (
        Verdict(
            rules.method_name(each),
            pair.differs(each),
            _sentence(pair, each, test),
            rules.on_page(each, rubric, metric.name),
        )
        for each in dict.fromkeys([method, *rubric.significance])
    )
    title = _("Lead of {run} in {metric}, with its 95% interval").format(
        run=TAGS[ahead is not first], metric=_(metric.label)
    )
    figure = charts.figure(partial(lead.draw, title, test.difference, test.interval))
    return Finding(first.name, second.name, verdict, others, figure, scores)


def _sentence(pair: Pair, method: str, test: Comparison) -> str:
    metric, (ahead, behind) = pair.metric, pair.order.contenders
    fine = _precise(metric, test.difference)
    low, high, lead = (numbers.score(x, fine) for x in (*test.interval, test.difference))
    # A significant 0.04995 must not read as 0.050.
    p = f"{test.p_value:.5f}" if round(test.p_value, 3) == 0.05 else f"{test.p_value:.3f}"
    wording = method_named(method).wording
    unequal = wording.better if pair.differs(method) else wording.ahead
    return _(unequal if merit(test.difference) else wording.tied).format(
        **{"ahead": ahead.name, "behind": behind.name, "metric": _(metric.label)},
        **{"lead": lead, "low": low, "high": high, "p": p},
    )


def _precise(metric: Metric, difference: float) -> Metric:
    """The metric with enough digits that a real difference does not show as zero."""
    enough = (n for n in range(metric.digits, 13) if round(difference, n))
    return replace(metric, digits=next(enough, metric.digits))


def _score(
    metric: Metric, first: float | None, second: float | None
) -> tuple[str, str, str, str, int]:
    shown = (_(metric.label), numbers.score(first, metric), numbers.score(second, metric))
    if first is None or second is None:
        return (*shown, "–", 0)
    difference = merit(first - second)
    better = int(np.sign(merit(difference, metric.higher_is_better))) if metric.ranks else 0
    sign = "+" * (difference > 0) + numbers.MINUS * (difference < 0)
    return (*shown, sign + numbers.score(abs(difference), metric), better)
