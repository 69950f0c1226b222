"""Turns scored runs into leaderboard rows, the same offline and on the server."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, cast

import numpy as np

from scoring.document import Row
from scoring.kind import Array, Metric, Metrics
from scoring.rubric import Rubric
from scoring.significance import bootstrap, groups, halves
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
    #: What the last digit of its ranking score is worth, if a program printed that score.
    unit: float = field(default=0, kw_only=True)


#: All the rank ranges of one board.
Ranges = Mapping[Contender, Sequence[int]]


@dataclass(frozen=True)
class Comparison:
    """The first run's score minus the second's, tested on their paired replicates."""

    difference: float
    interval: tuple[float, float]
    p_value: float

    @property
    def significant(self) -> bool:
        return self.p_value < bootstrap.ALPHA


def compare_replicates(
    difference: float, first: Array, second: Array, unit: float = 0
) -> Comparison:
    """Test a difference in score. Scores that are equal, or one `unit` apart, never differ."""
    is_apart = merit(difference) and halves.exceeds(difference, unit)
    p_value = bootstrap.p_value(first, second) if is_apart else 1.0
    return Comparison(difference, bootstrap.interval(first - second), p_value)


@lru_cache(maxsize=1 << 14)  # Rounding is slow, and a board asks for each score several times.
def merit(score: float | None, higher_is_better: bool = True) -> float:
    """A key on which more is better, and on which scores equal but for rounding error tie."""
    if score is None:
        return -np.inf
    return round(score if higher_is_better else -score, 12)


class Order:
    """Contenders in order, best first. Those with equal scores stay in the order given.

    One whose ranking metric is undefined stands last, and outside every test. One that has a score
    but that the method cannot test keeps its rank, and is outside every test too.
    """

    def __init__(self, rubric: Rubric, metric: str, contenders: Sequence[Contender]) -> None:
        self.rubric = rubric
        self.metric: Metric = rubric.metric(metric)
        merits = self._merits_of(contenders)
        best_first = np.argsort(-merits, kind="stable")
        self.contenders: list[Contender] = [contenders[at] for at in best_first.tolist()]
        self._merits = merits[best_first]
        self._runs = [at for at, each in enumerate(self.contenders) if each.role == "run"]

    def _merits_of(self, contenders: Sequence[Contender]) -> Array:
        name, higher_is_better = self.metric.name, self.metric.higher_is_better
        return np.array([merit(each.metrics.get(name), higher_is_better) for each in contenders])

    def _testable(self, method: str, places: Iterable[int]) -> list[int]:
        can_test, is_defined = method_named(method).can_test, np.isfinite(self._merits).tolist()
        return [at for at in places if is_defined[at] and can_test(self.contenders[at])]

    def rows(
        self, method: str | None, *, grouped: bool = True, earlier: Ranges | None = None
    ) -> list[Row]:
        """Leaderboard rows. Without `grouped`, runs are tested against the baseline alone.

        With no `method` they are only ranked. An `earlier` board by the same metric and method
        changes no row, but then only the runs that have come or gone since are tested.
        """
        rows = [_unranked(each) for each in self.contenders]
        merits = -self._merits[self._runs]
        for at, rank in zip(self._runs, np.searchsorted(merits, merits).tolist(), strict=True):
            rows[at]["rank"] = rank + 1
        if not method or not (tested := self._testable(method, self._runs)):
            return rows
        if grouped:
            counts = self._tally_since(method, tested, earlier or {})
            ranges = groups.rank_ranges(counts, self._places(tested))
            for at, group, ranks in zip(tested, groups.groups(counts), ranges, strict=True):
                rows[at]["group"], rows[at]["rank_range"] = group, ranks
        baselines = [at for at, each in enumerate(self.contenders) if each.role == "baseline"]
        for baseline in self._testable(method, baselines):
            for at, beats in zip(tested, self._beat(baseline, method, tested), strict=True):
                rows[at]["beats_baseline"] = beats
        return rows

    def _places(self, tested: list[int]) -> Array:
        """The places on the board that the tested runs hold, between those of the others."""
        others = -self._merits[np.setdiff1d(self._runs, tested)]
        return np.arange(1, len(tested) + 1) + np.searchsorted(others, -self._merits[tested])

    def matrix(self, method: str) -> list[list[bool]]:
        """Which of the top runs differ, of those that are tested."""
        top = self._testable(method, self._runs)[:_MATRIX_RUNS]
        return self.differences(method, top).tolist() if top else []

    def differences(self, method: str, chosen: Sequence[int]) -> Array:
        """Which of the contenders at the `chosen` places differ, as a square matrix."""
        tested = self._testable(method, chosen)
        contenders, cells = [self.contenders[at] for at in tested], [*map(chosen.index, tested)]
        differ = np.zeros((len(chosen),) * 2, bool)
        for at, later in enumerate(self._test(method, contenders, len(tested)) if tested else ()):
            differ[cells[at], cells[at + 1 :]] = later
        merits = self._merits[list(chosen)]
        return (differ | differ.T) & (merits[:, None] != merits)

    def _beat(self, baseline: int, method: str, tested: list[int]) -> list[bool]:
        (differ,) = self._test(method, [self.contenders[at] for at in (baseline, *tested)], 1)
        return (differ & (self._merits[tested] > self._merits[baseline])).tolist()

    def _tally_since(self, method: str, tested: list[int], earlier: Ranges) -> Array:
        """The tally of the tested runs: the earlier one, less those gone, plus those come."""
        runs = [self.contenders[at] for at in tested]
        places = {run: at for at, run in enumerate(runs)}
        kept = [run for run in earlier if run in places]
        come = [run for run in runs if run not in earlier]
        gone = [run for run in earlier if run not in places]
        if len(gone) >= len(kept) or not self._can_keep(method, earlier, gone):
            return self._tally(method, runs, [])
        before = groups.tally_of([earlier[run] for run in (*gone, *kept)])
        counts = self._tally(method, come, kept)
        counts[len(come) :] += (before - self._tally(method, gone, kept))[len(gone) :]
        return counts[np.argsort([places[run] for run in (*come, *kept)])]

    def _can_keep(self, name: str, earlier: Ranges, gone: list[Contender]) -> bool:
        method = method_named(name)
        return (
            method.keeps_verdicts
            # Ranges that reach further were spread around runs that were not tested.
            and max(worst for _best, worst in earlier.values()) <= len(earlier)
            # Release 1 gave a rank range even to a run whose score is undefined.
            and bool(np.isfinite(self._merits_of(gone)).all())
            and all(map(method.can_test, gone))
        )

    def _tally(self, method: str, some: list[Contender], others: list[Contender]) -> Array:
        """The tally of `some` and then the `others`, over the pairs that include one of `some`."""
        runs = some + others
        if not some:
            return np.zeros((len(runs), 2), np.int32)
        return groups.tally(self._test(method, runs, len(some)), self._merits_of(runs))

    def _test(self, method: str, runs: Sequence[Contender], count: int) -> Iterator[Array]:
        differences = method_named(method).differences(self.rubric, runs, count)
        if not any(run.unit for run in runs):
            return differences
        units = np.array([run.unit for run in runs])
        return halves.beyond_rounding(differences, self._merits_of(runs), units)


def _unranked(contender: Contender) -> Row:
    verdicts = dict.fromkeys(["rank", "rank_range", "group", "beats_baseline"])
    row = {"name": contender.name, "role": contender.role, **verdicts, "metrics": contender.metrics}
    return cast(Row, {**row, **contender.extra})
