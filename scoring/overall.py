"""The ranking across corpora: by the unweighted mean of one metric, tested on its replicates."""

import hashlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from scoring.document import Document, document_of
from scoring.kind import Array, Metric
from scoring.ranking import Contender, Order
from scoring.rubric import Rubric
from scoring.significance import bootstrap
from scoring.significance.halves import Halves
from scoring.significance.untested import Untested

MEAN = "mean"


@dataclass(frozen=True, eq=False)
class Entrant:
    """A team, a system, the baseline or the topline. `extra` joins its row."""

    name: str
    #: By corpus, with None for a gap.
    scores: Mapping[str, float | None]
    role: str = "run"
    extra: Mapping[str, Any] = field(default_factory=dict)
    #: The finest of its scores' units: a program that rounds nothing still prints 1.0.
    unit: float = field(default=0, kw_only=True)

    @property
    def known(self) -> list[float]:
        return [score for score in self.scores.values() if score is not None]

    @property
    def is_complete(self) -> bool:
        return len(self.known) == len(self.scores)


def mean_of(metric: Metric) -> Metric:
    return replace(metric, name=MEAN, count=False)


def mean_replicates(by_corpus: Iterable[Array]) -> Array:
    """The mean of arrays of one shape, of which only one is held at a time."""
    arrays = iter(by_corpus)
    total, count = next(arrays).copy(), 1
    for each in arrays:
        total += each
        count += 1
    return bootstrap.tidy(total / count)


def method_of(boards: Collection[str]) -> str:
    """What tests the mean of boards with these methods. The 2005 rule says nothing of a mean."""
    own = (name for name in (Untested.name, Halves.name) if name in boards)
    return next(own, bootstrap.Bootstrap.name)


def ranking(
    metric: Metric,
    entrants: Sequence[Entrant],
    replicates: Mapping[Entrant, Array],
    signatures: Iterable[str],
    method: str = bootstrap.Bootstrap.name,
) -> Document:
    """Complete entrants, best first, then the others unranked: skipping a corpus must not pay.

    `replicates` are of the complete entrants' means. One that has none is ranked, but not tested.
    """
    rubric = Rubric(title="", metrics=(mean_of(metric),))
    complete = [_contender(each, replicates.get(each)) for each in entrants if each.is_complete]
    order = Order(rubric, MEAN, complete)
    gapped = [each for each in entrants if not each.is_complete]
    gapped.sort(key=lambda each: (each.role != "run", -len(each.known)))
    apart = Order(rubric, MEAN, [_contender(each, None) for each in gapped]).rows(None)
    for row in apart:
        row["rank"] = None
    rows = order.rows(method) + apart
    digest = hashlib.sha256("\n".join(sorted(signatures)).encode()).hexdigest()[:16]
    signature = f"overall|metric:{metric.name}|corpora:{digest}"
    document = document_of(rows, signature=signature, metric=MEAN, method=method)
    return {**document, "significance": method, "matrix": order.matrix(method)}


def _contender(entrant: Entrant, replicates: Array | None) -> Contender:
    mean = fmean(entrant.known) if entrant.is_complete else None
    interval = None if replicates is None else bootstrap.interval(replicates)
    extra = {"interval": interval, "corpora": dict(entrant.scores), **entrant.extra}
    return Contender(entrant.name, {MEAN: mean}, replicates, entrant.role, extra, unit=entrant.unit)
