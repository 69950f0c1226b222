"""The labels of every item, as codes: a run, or the gold."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from scoring.kind import Array

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True, eq=False)
class Labelling:
    #: Each item's codes in rising order, one item after another.
    codes: Array
    #: Where each item's codes start, and then where the last one's end.
    starts: Array

    @classmethod
    def of(cls, answers: Sequence[Key], codes: Mapping[Key, Sequence[int]]) -> "Labelling":
        """From each item's answer, and the codes of each distinct answer."""
        numbers = {answer: number for number, answer in enumerate(codes)}
        picks = np.fromiter(map(numbers.__getitem__, answers), np.intp, len(answers))
        sizes = np.fromiter(map(len, codes.values()), np.intp, len(codes))
        flat = np.fromiter(chain.from_iterable(codes.values()), np.int32)
        starts = np.concatenate([[0], np.cumsum(sizes[picks])])
        shifts = (np.cumsum(sizes) - sizes)[picks] - starts[:-1]
        places = np.repeat(shifts, sizes[picks]) + np.arange(starts[-1])
        return cls(flat[places], starts.astype(np.int32))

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
