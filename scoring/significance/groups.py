"""Groups and rank ranges. Both follow from a tally, so no matrix of verdicts is ever held.

A tally has a row for each run: how many better runs differ from it, and how many worse ones.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from scoring.kind import Array


def tally(differences: Iterable[Array], merits: Array) -> Array:
    """Count what `Method.differences` found. Runs of equal merit never differ."""
    above, below = np.zeros((2, len(merits)), np.int32)
    for run, differ in enumerate(differences):
        later = np.s_[run + 1 :]
        better = differ & (merits[later] > merits[run])
        worse = differ & (merits[later] < merits[run])
        above[run] += np.count_nonzero(better)
        below[run] += np.count_nonzero(worse)
        above[later] += worse
        below[later] += better
    return np.column_stack([above, below])


def groups(counts: Array) -> list[int]:
    """Each run's group, best first. A border lies where all runs above differ from all below."""
    above, below = counts.T
    cuts = np.arange(1, len(counts) + 1)
    # A pair that lies wholly above a cut is counted once each way, which leaves those across it.
    border_after = np.cumsum(below - above) == cuts * (len(counts) - cuts)
    return (1 + np.cumsum(border_after) - border_after).tolist()


def rank_ranges(counts: Array, places: Array | None = None) -> list[list[int]]:
    """The best and the worst rank that each run could hold, of the `places` that they all hold."""
    above, below = counts.T
    ranks = np.column_stack([1 + above, len(counts) - below])
    return (ranks if places is None else places[ranks - 1]).tolist()


def tally_of(ranges: Sequence[Sequence[int]]) -> Array:
    """The tally that gave a board these `rank_ranges`."""
    best, worst = np.array(ranges).T
    return np.column_stack([best - 1, len(ranges) - worst])
