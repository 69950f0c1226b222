"""From a column's values to each run's score. Items are resampled as for every other metric."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from scoring.categories import FEW_ITEMS, members
from scoring.imported.table import Column
from scoring.kind import Array
from scoring.significance import bootstrap

#: How many cells of values are held at once.
_CELLS = 1 << 22
#: Every resample of one item has the same mean, so any two runs would differ.
_FEWEST = 2
_MOST_DIGITS = 12


@dataclass(frozen=True)
class Score:
    run: str
    value: float
    #: The one whose items it is of, if not all of them.
    category: str = ""
    #: How many items it is the mean of.
    items: int | None = None
    replicates: Array | None = None


def scores(column: Column, items: int, categories: Sequence[str] = ()) -> list[Score]:
    """`categories` gives each of the test set's items its own."""
    if not column.per_item:
        return [Score(run, own[None]) for run, own in column.values.items()]
    parts, found = {"": np.arange(items), **members(categories)}, list[Score]()
    waiting = iter(column.values.items())
    while batch := dict(islice(waiting, max(1, _CELLS // items))):
        values = _matrix(batch, items)
        for category, rows in parts.items():
            found += _means([*batch], values[rows], category)
    return found


def _matrix(runs: Mapping[str, Mapping[int | None, float]], items: int) -> Array:
    """A row for each item and a column for each run, with NaN for what is not rated."""
    values = np.full((items, len(runs)), np.nan)
    for at, own in enumerate(runs.values()):
        values[np.array([*own]), at] = [*own.values()]
    return values


def _means(runs: Sequence[str], values: Array, category: str) -> Iterator[Score]:
    is_rated = ~np.isnan(values)
    totals = bootstrap.resampled_totals(np.hstack([np.nan_to_num(values), is_rated]))
    sums, counts = np.hsplit(totals, 2)
    for at, run in enumerate(runs):
        if not (rated := values[is_rated[:, at], at].tolist()):
            continue
        mean, replicates = math.fsum(rated) / len(rated), None
        if len(rated) >= (FEW_ITEMS if category else _FEWEST):
            # A resample with no rated item tells nothing, and 0 may be far from any rating.
            means = np.full(bootstrap.RESAMPLES, mean)
            np.divide(sums[:, at], counts[:, at], out=means, where=counts[:, at] > 0)
            replicates = bootstrap.tidy(means)
        yield Score(run, mean, category, len(rated), replicates)


def digits(column: Column, found: Sequence[Score]) -> int:
    """About four figures, but no more than a value that was given for a whole run has."""
    values = [each.value for each in found if not each.category]
    largest = max(map(abs, values)) or 1
    most = min(max(2, 3 - math.floor(math.log10(largest))), _MOST_DIGITS)
    exact = (n for n in range(most) if all(round(value, n) == value for value in values))
    return most if column.per_item else next(exact, most)
