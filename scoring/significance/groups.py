"""Groups and rank ranges, from a matrix of which runs differ. Runs are ordered best first."""

import numpy as np

from scoring.kind import Array


def groups(differ: Array) -> list[int]:
    """Each run's group. A border lies where every run above differs from every run below."""
    runs = np.arange(len(differ))
    last_alike = np.where(differ, -1, runs).max(axis=1, initial=-1)
    border_after = np.maximum.accumulate(last_alike) <= runs
    return (1 + np.cumsum(border_after) - border_after).tolist()


def rank_ranges(differ: Array) -> list[list[int]]:
    """The best and the worst rank that each run could hold."""
    best = 1 + np.tril(differ).sum(axis=1)
    worst = len(differ) - np.triu(differ).sum(axis=1)
    return np.column_stack([best, worst]).tolist()
