"""Divides items by length, for tables of scores."""

from collections.abc import Iterator

import numpy as np

from scoring.kind import Array

_BANDS = 5


def bands(lengths: Array) -> Iterator[tuple[str, Array]]:
    """Ranges of length that hold about as many items each: their names, and who is inside."""
    edges = np.quantile(lengths, np.arange(1, _BANDS) / _BANDS, method="lower")
    numbers = np.searchsorted(edges, lengths)
    for number in np.unique(numbers):
        inside = numbers == number
        low, high = lengths[inside].min(), lengths[inside].max()
        yield f"{low}–{high}" if low < high else str(low), inside
