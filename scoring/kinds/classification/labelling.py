"""The labels of every item, as codes: a run, or the gold."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from scoring.kind import Array


@dataclass(frozen=True, eq=False)
class Labelling:
    #: Each item's codes in rising order, one item after another.
    codes: Array
    #: Where each item's codes start, and then where the last one's end.
    starts: Array

    @classmethod
    def of(cls, labels: Iterable[str], sizes: Array, codes: Mapping[str, int]) -> "Labelling":
        """From every item's labels in turn, and how many each has. The code -1 is no label."""
        flat = np.fromiter(map(codes.__getitem__, labels), np.int32)
        if sizes.max() > 1:
            width = int(flat.max()) + 2
            cells = np.sort(np.repeat(np.arange(len(sizes)) * width + 1, sizes) + flat)
            flat = (cells % width - 1).astype(np.int32)
            flat[1:][cells[1:] == cells[:-1]] = -1
        starts = _starts(sizes)
        if (kept := flat >= 0).all():
            return cls(flat, starts)
        return cls(flat[kept], _starts(kept)[starts])

    @classmethod
    def of_lists(cls, items: Sequence[Sequence[str]], codes: Mapping[str, int]) -> "Labelling":
        sizes = np.fromiter(map(len, items), np.int32, len(items))
        return cls.of(chain.from_iterable(items), sizes, codes)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, item: int) -> list[int]:
        return self.codes[self.starts[item] : self.starts[item + 1]].tolist()

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    def matrix(self, classes: int) -> Any:
        """A sparse array of items by classes, with a 1 for each label."""
        from scipy import sparse  # Slow to import, and a site loads every kind.

        ones = np.ones(len(self.codes), np.int8)
        return sparse.csr_array((ones, self.codes, self.starts), shape=(len(self), classes))


def _starts(sizes: Array) -> Array:
    starts = np.zeros(len(sizes) + 1, np.int32)
    np.cumsum(sizes, out=starts[1:])
    return starts
