"""Turns scored runs into leaderboard rows, the same offline and on the server."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

import numpy as np

from scoring.document import Row
from scoring.kind import Array, Metric, Metrics
from scoring.rubric import Rubric
from scoring.significance import bootstrap, groups
from scoring.significance.methods import method_named

_MATRIX_RUNS = 12


@dataclass(frozen=True, eq=False)
class Contender:
    """A run to rank. `replicates` are those of the ranking metric; `extra` joins its row."""

    name: str
    metrics: Metrics
    replicates: Array | None = None
    role: str = "run"
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """The first run's score minus the second's, by the paired bootstrap."""

    difference: float
    interval: tuple[float, float]
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < bootstrap.ALPHA


def compare_replicates(difference: float, first: Array, second: Array) -> Comparison:
    """Test a difference in score. Equal scores never differ."""
    p_value = bootstrap.p_value(first, second) if merit(difference) else 1.0
    return Comparison(difference, bootstrap.interval(first - second), p_value)


def merit(score: float | None, higher_is_better: bool = True) -> float:
    """A key on which more is better, and on which scores equal but for rounding error tie."""
    if score is None:
        return -np.inf
    return round(score if higher_is_better else -score, 12)


class Order:
    """Contenders in order, best first. Those with equal scores stay in the order given.

    One whose ranking metric is undefined stands last, and outside every test.
    """

    def __init__(self, rubric: Rubric, metric: str, contenders: Sequence[Contender]) -> None:
        self.rubric = rubric
        self.metric: Metric = rubric.metric(metric)
        self.contenders = sorted(contenders, key=lambda each: -self._merit(each))
        self._merits = np.array([self._merit(each) for each in self.contenders])
        self._runs = [at for at, each in enumerate(self.contenders) if each.role == "run"]
        self._tested = [at for at in self._runs if np.isfinite(self._merits[at])]

    def _merit(self, contender: Contender) -> float:
        return merit(contender.metrics.get(self.metric.name), self.metric.higher_is_better)

    def rows(self, method: str | None, *, grouped: bool = True) -> list[Row]:
        """Leaderboard rows. Without `grouped`, runs are tested against the baseline alone.

        With no `method` they are only ranked.
        """
        rows = [_unranked(each) for each in self.contenders]
        merits = -self._merits[self._runs]
        for at, rank in zip(self._runs, np.searchsorted(merits, merits).tolist(), strict=True):
            rows[at]["rank"] = rank + 1
        tested = [rows[at] for at in self._tested]
        if method and grouped and tested:
            differ = self.differences(method, self._tested)
            places = zip(tested, groups.groups(differ), groups.rank_ranges(differ), strict=True)
            for row, group, ranks in places:
                row["group"], row["rank_range"] = group, ranks
        for at, each in enumerate(self.contenders):
            if method and each.role == "baseline" and np.isfinite(self._merits[at]):
                for row, beats in zip(tested, self._beat(at, method), strict=True):
                    row["beats_baseline"] = beats
        return rows

    def matrix(self, method: str) -> list[list[bool]]:
        """Which of the top runs differ."""
        top = self._tested[:_MATRIX_RUNS]
        return self.differences(method, top).tolist() if top else []

    def differences(self, method: str, chosen: Sequence[int]) -> Array:
        """Which of the contenders at the `chosen` places differ, as a square matrix."""
        contenders = [self.contenders[at] for at in chosen]
        differ = method_named(method).differences(self.rubric, contenders)
        merits = self._merits[list(chosen)]
        return differ & (merits[:, None] != merits)

    def _beat(self, baseline: int, method: str) -> list[bool]:
        beats: list[bool] = []
        for start in range(0, len(self._tested), 64):
            block = self._tested[start : start + 64]
            differ = self.differences(method, [baseline, *block])[0, 1:]
            beats += (differ & (self._merits[block] > self._merits[baseline])).tolist()
        return beats


def _unranked(contender: Contender) -> Row:
    verdicts = dict.fromkeys(["rank", "rank_range", "group", "beats_baseline"])
    row = {"name": contender.name, "role": contender.role, **verdicts, "metrics": contender.metrics}
    return cast(Row, {**row, **contender.extra})
