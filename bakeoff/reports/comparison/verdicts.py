"""Two runs on one test set: whether they differ, and by how much."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from django.utils.translation import gettext as _

from bakeoff.reports import charts, numbers
from bakeoff.reports.charts import lead
from bakeoff.reports.tables import board_rows, rules
from scoring import Metric
from scoring.language import gettext_noop
from scoring.ranking import Comparison, Contender, Order, compare_replicates, merit
from scoring.rubric import Rubric
from scoring.significance.bootstrap import Bootstrap
from scoring.significance.halves import exceeds
from scoring.significance.methods import method_named
from scoring.significance.untested import Untested

TAGS = ("A", "B")

_ONE_STEP = gettext_noop(
    "{ahead} is ahead of {behind} by {lead} in {metric}, which is only one step of the scorer's "
    "last digit, so that could be rounding."
)


@dataclass(frozen=True)
class Pair:
    """Two runs, judged by the very code that ranks their board."""

    rubric: Rubric
    metric: Metric
    first: Contender
    second: Contender
    #: Whether the metric is an imported column.
    is_imported: bool = False

    @property
    def order(self) -> Order:
        return Order(self.rubric, self.metric.name, [self.first, self.second])

    @property
    def difference(self) -> float | None:
        """The first run's score minus the second's. None if either is undefined."""
        first, second = (run.metrics.get(self.metric.name) for run in (self.first, self.second))
        return None if first is None or second is None else first - second

    @property
    def unit(self) -> float:
        return min(self.first.unit, self.second.unit)

    def method(self, asked: str) -> str:
        """As on a board, the bootstrap is not named where it had no items to resample."""
        has_items = self.first.replicates is not None or self.second.replicates is not None
        is_idle = asked == Bootstrap.name and self.difference is not None and not has_items
        return Untested.name if is_idle else asked

    def test(self, method: str) -> Comparison | None:
        """None unless both runs have an interval under this method."""
        ours, theirs = self.first.replicates, self.second.replicates
        if self.difference is None or ours is None or theirs is None or method == Untested.name:
            return None
        return compare_replicates(self.difference, ours, theirs, self.unit)

    def can_test(self, method: str) -> bool:
        runs = self.first, self.second
        return self.difference is not None and all(map(method_named(method).can_test, runs))

    def differs(self, method: str) -> bool:
        return bool(self.order.differences(method, [0, 1])[0, 1])


@dataclass(frozen=True)
class Verdict:
    """What one significance method says of a pair."""

    method: str
    significant: bool
    sentence: str
    #: When this method counts two runs as different.
    rule: str
    #: Where the interval of their difference comes from.
    source: str = ""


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
    methods = [
        each for each in dict.fromkeys([method, *rubric.significance]) if pair.can_test(each)
    ]
    if method not in methods:
        return Finding(first.name, second.name, _untested(pair, method), [], None, scores)
    ahead, behind = pair.order.contenders
    # The better run's lead is positive, whichever way the metric runs.
    high, low = (ahead, behind) if metric.higher_is_better else (behind, ahead)
    test, figure = Pair(rubric, metric, high, low).test(method), None
    verdict, *others = (
        Verdict(
            rules.method_name(each),
            pair.differs(each),
            _sentence(pair, each, test),
            rules.on_page(each, rubric, metric.name),
            _(method_named(each).wording.interval_of_pair) if test else "",
        )
        for each in methods
    )
    if test:
        title = _("Lead of {run} in {metric}, with its 95% interval").format(
            run=TAGS[ahead is not first], metric=_(metric.label)
        )
        figure = charts.figure(partial(lead.draw, title, test.difference, test.interval))
    return Finding(first.name, second.name, verdict, others, figure, scores)


def _untested(pair: Pair, method: str) -> Verdict:
    if pair.difference is None:
        sentence = _("{metric} is undefined for one of these runs, so they cannot be tested.")
        if pair.is_imported:
            sentence = _("These runs cannot be tested unless {metric} rates both.")
        return Verdict("", False, sentence.format(metric=_(pair.metric.label)), "")
    reason = _("They cannot be tested unless both have an interval.")
    if pair.method(method) == Untested.name:
        reason = rules.on_page(Untested.name, pair.rubric, pair.metric.name)
    return Verdict("", False, _sentence(pair, Untested.name, None), reason)


def _sentence(pair: Pair, method: str, test: Comparison | None) -> str:
    """Only a method whose wording gives no interval may come without a `test`."""
    metric, (ahead, behind) = pair.metric, pair.order.contenders
    gap = abs(pair.difference or 0)
    fine = _precise(metric, gap)
    words = {"ahead": ahead.name, "behind": behind.name, "metric": _(metric.label)}
    words["lead"] = numbers.score(gap, fine)
    wording = method_named(method).wording
    unequal = wording.better if pair.differs(method) else wording.ahead
    if test:
        words["low"], words["high"] = (numbers.score(end, fine) for end in test.interval)
        # A significant 0.04995 must not read as 0.050.
        words["p"] = f"{test.p_value:.{5 if round(test.p_value, 3) == 0.05 else 3}f}"
        unequal = unequal if exceeds(gap, pair.unit) else _ONE_STEP
    return _(unequal if merit(gap) else wording.tied).format(**words)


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
