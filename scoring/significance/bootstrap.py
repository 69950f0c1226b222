"""The paired bootstrap. All runs on a test set share one set of resamples."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from scoring.kind import Array
from scoring.language import gettext_noop
from scoring.rubric import Rubric
from scoring.significance.method import Method, Scored, Wording

RESAMPLES = 1000
SEED = 2005
ALPHA = 0.05

_CACHED_ITEMS = 50_000
_BLOCK_CELLS = 1 << 19
#: Testing more runs than this against the rest repays the cost of preparing them all.
_FEW_RUNS = 50
_WORD = 64


class Bootstrap(Method):
    name = gettext_noop("bootstrap")
    has_p_value = True
    wording = Wording(
        label=gettext_noop("Bootstrap"),
        choice=gettext_noop("Paired bootstrap, p < 0.05 (recommended)"),
        legend="the paired bootstrap, p < 0.05",
        rule=gettext_noop(
            "Two runs differ when a paired bootstrap test of {metric} gives p < 0.05."
        ),
        rule_in_paper=gettext_noop(
            "Two runs differ when a two-sided paired bootstrap test gives p < {alpha} "
            "({resamples} resamples, seed {seed})."
        ),
        tied=gettext_noop(
            "{ahead} and {behind} have the same {metric} "
            "(95% interval of the difference {low} to {high}, p = {p})."
        ),
        better=gettext_noop(
            "{ahead} is better than {behind} by {lead} in {metric} "
            "(95% interval {low} to {high}, p = {p}), which is unlikely to be chance."
        ),
        ahead=gettext_noop(
            "{ahead} is ahead of {behind} by {lead} in {metric} "
            "(95% interval {low} to {high}, p = {p}), but that could be chance."
        ),
    )

    def differences(self, rubric: Rubric, runs: Sequence[Scored], count: int) -> Iterator[Array]:
        replicates = [run.replicates for run in runs if run.replicates is not None]
        assert len(replicates) == len(runs)
        return differences(replicates, count)


def resampled_totals(statistics: Array) -> Array:
    """The column sums of each resample of the items, shape (RESAMPLES, columns)."""
    items = statistics.shape[0]
    blocks: Iterable[Array] = _cached_draws(items) if items <= _CACHED_ITEMS else _draws(items)
    values = statistics.astype(np.float64)
    return np.concatenate([block.astype(np.float64) @ values for block in blocks])


def _draws(items: int) -> Iterator[Array]:
    """How often each resample holds each item, a block of resamples at a time."""
    # NumPy has frozen RandomState's stream. Generator's may change, unpairing stored replicates.
    stream = np.random.RandomState(SEED)
    step = max(1, _BLOCK_CELLS // items)
    for start in range(0, RESAMPLES, step):
        block = np.empty((min(step, RESAMPLES - start), items), np.uint8)
        for row in block:
            row[:] = np.bincount(stream.randint(items, size=items, dtype=np.int32), minlength=items)
        yield block


@lru_cache(maxsize=8)
def _cached_draws(items: int) -> list[Array]:
    return list(_draws(items))


def tidy(replicates: Array) -> Array:
    """Round away the last bits, which vary by machine, so that ties stay ties.

    A resample on which the metric is undefined counts as 0.
    """
    return np.round(np.nan_to_num(replicates.astype(np.float64), posinf=0, neginf=0), 12)


def interval(replicates: Array) -> tuple[float, float]:
    """The 2.5th and 97.5th percentiles."""
    low, high = np.percentile(replicates, [2.5, 97.5])
    return float(low), float(high)


def p_value(first: Array, second: Array) -> float:
    """The two-sided p-value of the difference between two runs' replicates."""
    rarer = min(np.count_nonzero(first <= second), np.count_nonzero(first >= second))
    return min(1.0, float(_p(rarer, len(first))))


def _p(rarer: Array | int | np.integer, resamples: int) -> Array:
    return 2 * (np.asarray(rarer) + 1) / (resamples + 1)


def differences(replicates: Sequence[Array], count: int) -> Iterator[Array]:
    """`Method.differences`, from each run's replicates."""
    runs, resamples = len(replicates), len(replicates[0])
    # Rows are padded with ties, so that their bits fill whole words.
    scores = np.zeros((runs, -(-resamples // _WORD) * _WORD))
    np.stack(replicates, out=scores[:, :resamples])
    exceptions = int(np.count_nonzero(_p(np.arange(resamples), resamples) < ALPHA)) - 1
    low, high = np.full(runs, -np.inf), np.full(runs, np.inf)
    if count > _FEW_RUNS:
        low, high = _bounds(scores[:, :resamples], exceptions // 2)
        scores = _places(scores)
    for run in range(count):
        differ = (low[run] > high[run + 1 :]) | (high[run] < low[run + 1 :])
        # Runs mostly come in order, so those that the bounds leave open lie at the start.
        near = np.flatnonzero(~differ).max(initial=-1) + 1
        own, others = scores[run], scores[run + 1 :][:near]
        wins = np.maximum(_count(own > others), _count(own < others))
        differ[:near] = wins >= resamples - exceptions
        yield differ


def _count(rows: Array) -> Array:
    return np.bitwise_count(np.packbits(rows, axis=1).view(np.uint64)).sum(axis=1, dtype=np.int32)


def _bounds(scores: Array, spared: int) -> tuple[Array, Array]:
    """The range of each run's lead over a resample's mean, but for `spared` resamples at each end.

    Of two runs whose ranges do not meet, the higher wins all but twice that many resamples.
    """
    leads = scores - scores.mean(axis=0)
    leads.sort(axis=1)
    return leads[:, spared].copy(), leads[:, -1 - spared].copy()


def _places(scores: Array) -> Array:
    """Each run's place within each resample: small integers compare several times as fast."""
    places = np.zeros(scores.shape, np.int16 if len(scores) < 2**15 else np.int32)
    for start in range(0, scores.shape[1], _WORD):
        block = np.s_[:, start : start + _WORD]
        columns = np.ascontiguousarray(scores[block].T)
        order = np.argsort(columns, axis=1)
        rises = np.diff(np.take_along_axis(columns, order, axis=1), axis=1) > 0
        np.put_along_axis(places[block].T, order[:, 1:], np.cumsum(rises, axis=1), axis=1)
    return places
