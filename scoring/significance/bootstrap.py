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


class Bootstrap(Method):
    name = "bootstrap"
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

    def differences(self, rubric: Rubric, runs: Sequence[Scored]) -> Array:
        replicates = [run.replicates for run in runs if run.replicates is not None]
        assert len(replicates) == len(runs)  # They are kept wherever the metric is defined.
        return differences(np.stack(replicates))


def resampled_totals(statistics: Array) -> Array:
    """The column sums of each resample of the items, shape (RESAMPLES, columns)."""
    items = len(statistics)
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


def differences(replicates: Array) -> Array:
    """For replicates of shape (runs, resamples), which pairs of runs differ."""
    runs, resamples = replicates.shape
    places = _places(replicates)
    below = np.zeros((runs, runs), np.int32)
    for run in range(runs):
        words = np.packbits(places[run] < places, axis=1).view(np.uint64)
        below[run] = np.bitwise_count(words).sum(axis=1)
    differ = _p(resamples - below, resamples) < ALPHA
    return differ | differ.T


def _places(replicates: Array) -> Array:
    """Each run's place within each resample: small integers compare several times as fast.

    Rows are padded with ties to a multiple of 64, so that their bits fill whole words.
    """
    runs, resamples = replicates.shape
    columns = np.ascontiguousarray(replicates.T)
    order = np.argsort(columns, axis=1)
    rises = np.diff(np.take_along_axis(columns, order, axis=1), axis=1) > 0
    dense = np.zeros(columns.shape, np.int16 if runs < 2**15 else np.int32)
    np.put_along_axis(dense, order[:, 1:], np.cumsum(rises, axis=1), axis=1)
    places = np.zeros((runs, -(-resamples // 64) * 64), dense.dtype)
    places[:, :resamples] = dense.T
    return places
