"""Many texts as one array of token numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.kind import Array


def spread(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts` and have these lengths, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def offsets(lengths: Array | Sequence[int]) -> Array:
    """Where each of these lengths begins when they lie end to end, then where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)])


def find(index: Array, keys: Array) -> tuple[Array, Array]:
    """Which keys the sorted index holds, and where."""
    if not len(index):
        return index, index
    slots = np.searchsorted(index[:-1], keys)
    places = np.flatnonzero(index[slots] == keys)
    return places, slots[places]


@dataclass(frozen=True, eq=False)
class Sequences:
    """Many texts end to end. Text `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: Array
    starts: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def __getitem__(self, index: int) -> Array:
        return self.tokens[self.starts[index] : self.starts[index + 1]]

    def owners(self) -> Array:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths)

    def following(self) -> Array:
        """How many tokens come after each one in its text."""
        return np.repeat(self.starts[1:] - 1, self.lengths) - np.arange(len(self.tokens))

    def ngram_counts(self, order: int) -> Array:
        """How many n-grams each text has, for n from 1 to `order`."""
        return np.maximum(self.lengths[:, None] - np.arange(order), 0)
