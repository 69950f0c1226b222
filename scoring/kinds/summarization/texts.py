"""Many texts as one array of token numbers, with their sentence breaks."""

from dataclasses import dataclass

import numpy as np

from scoring.kind import Array
from scoring.texts.arrays import Sequences, offsets, spread


@dataclass(frozen=True, eq=False)
class Texts(Sequences):
    #: Whether each token is the first of a sentence.
    opens: Array

    def take(self, chosen: Array, limit: int | None = None) -> "Texts":
        """The texts at these ascending places, each cut after `limit` tokens."""
        lengths = np.minimum(self.starts[chosen + 1] - self.starts[chosen], limit or 2**62)
        places: Array | slice = slice(self.starts[chosen[0]], self.starts[chosen[-1] + 1])
        # Usually they lie side by side, and need no copying.
        if lengths.sum() < len(self.tokens[places]):
            places = spread(self.starts[chosen], lengths)
        return Texts(self.tokens[places], offsets(lengths), self.opens[places])
