"""Many texts as one array of token numbers."""

from dataclasses import dataclass

import numpy as np

from scoring.kind import Array


def spread(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts` and have these lengths, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def offsets(lengths: Array) -> Array:
    """Where each of these lengths begins when they lie end to end, then where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)])


@dataclass(frozen=True, eq=False)
class Texts:
    """Many texts end to end. Text `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: Array
    #: Whether each token is the first of a sentence.
    opens: Array
    starts: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def __getitem__(self, index: int) -> Array:
        return self.tokens[self.starts[index] : self.starts[index + 1]]

    def owners(self) -> Array:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths)

    def take(self, chosen: Array, limit: int | None = None) -> "Texts":
        """The texts at these ascending places, each cut after `limit` tokens."""
        lengths = np.minimum(self.starts[chosen + 1] - self.starts[chosen], limit or 2**62)
        places: Array | slice = slice(self.starts[chosen[0]], self.starts[chosen[-1] + 1])
        # Usually they lie side by side, and need no copying.
        if lengths.sum() < len(self.tokens[places]):
            places = spread(self.starts[chosen], lengths)
        return Texts(self.tokens[places], self.opens[places], offsets(lengths))
