"""Scores some runs with a program in one go, on every core, to the results that a site gives."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from scoring.categories import sizes
from scoring.errors import InputError
from scoring.kind import Array, Metrics
from scoring.language import gettext as _
from scoring.programs import cutting, parts, running, trees
from scoring.programs.environments import Environment
from scoring.programs.outcome import Outcome, Tree
from scoring.programs.settings import Settings
from scoring.scorer import Result, Scorer

T = TypeVar("T")
U = TypeVar("U")


@dataclass(frozen=True, eq=False, kw_only=True)
class _Totals(Result):
    """It has no statistics, so what would be worked out from them is given."""

    from_halves: dict[str, Array] = field(repr=False)
    by_category: dict[str, Result] = field(repr=False)

    @cached_property
    def replicates(self) -> dict[str, Array]:
        return self.from_halves

    @cached_property
    def categories(self) -> dict[str, Result]:
        return self.by_category


@dataclass(frozen=True)
class Batch:
    program: Tree
    settings: Settings
    environment: Environment
    gold: Tree
    sandboxed: bool = True

    def wholes(self, runs: Mapping[str, Tree]) -> dict[str, Outcome]:
        def score(run: Tree) -> Outcome:
            given = self.program, self.settings, self.environment, self.gold, run
            return running.score_run(*given, sandboxed=self.sandboxed)

        return dict(zip(runs, _on_every_core(score, runs.values()), strict=True))

    def result(self, scorer: Scorer, run: Tree, whole: Outcome) -> Result:
        """Of a run that was scored whole. Its warnings say why it lacks an interval, if it does."""
        names = list(sizes(scorer.categories))
        columns = scorer.kind.metrics
        unknown: tuple[Metrics, dict[str, Array]] = dict.fromkeys(x.name for x in columns), {}
        found = parts.Assessment({}, {}, [unknown] * len(names), [])
        if self.settings.items:
            try:
                found = self._assess(scorer, run, whole)
            except InputError as error:
                message = _("It cannot be cut into the gold's items, so it has no interval. {why}")
                found.doubts.append(message.format(why=error))

        def totals(
            scores: Metrics,
            replicates: dict[str, Array],
            doubts: Sequence[str] = (),
            categories: Mapping[str, Result] | None = None,
        ) -> Result:
            return _Totals(
                *(scores, list(doubts), scorer.signature, np.zeros((0, 0)), scorer.kind),
                units=found.units,
                from_halves=replicates,
                by_category=dict(categories or {}),
            )

        within = {name: totals(*each) for name, each in zip(names, found.categories, strict=True)}
        return totals(parts.metrics_of(columns, whole), found.replicates, found.doubts, within)

    @cached_property
    def _items(self) -> cutting.Items:
        return cutting.Items(self.gold, self.settings)

    def _assess(self, scorer: Scorer, run: Tree, whole: Outcome) -> parts.Assessment:
        paired = self._items.pair((whole.is_unwrapped and trees.unwrapped(run)) or run)
        plan = parts.plan(len(self._items.ids), scorer.categories)
        failed: dict[str, Outcome] = {}

        def score(part: parts.Part) -> Outcome:
            # One failure leaves no interval, and each may take all the time that is allowed.
            if part.category in failed:
                return failed[part.category]
            given = self.program, self.settings, self.environment, *paired.part(part.rows)
            outcome = running.run_program(*given, sandboxed=self.sandboxed)
            return failed.setdefault(part.category, outcome) if outcome.failure else outcome

        return parts.assess(scorer.kind.metrics, whole, plan, _on_every_core(score, plan))


def _on_every_core(work: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """Threads will do, since each only waits for a program."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        return list(pool.map(work, items))
