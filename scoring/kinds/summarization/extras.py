"""The variants that the option `extra` adds: ROUGE-3, ROUGE-4 and ROUGE-SU4."""

import numpy as np

from scoring.kind import Array
from scoring.texts.arrays import Sequences, offsets
from scoring.texts.ngrams import Ngrams

#: The most tokens between the two of a skip bigram.
_SKIP = 4


class Extra:
    """Some references, indexed for one variant, each to be matched with a summary of its own."""

    def __init__(self, variant: str, references: Sequences, types: int) -> None:
        self._skips, self._types = variant == "SU4", types
        self._order = 1 if self._skips else int(variant)
        units, bound = self._units(references), types * (types + 1) if self._skips else types
        self._ngrams = Ngrams(units, len(units.lengths), bound, self._order)
        self._wanted = units.ngram_counts(self._order)[:, -1]

    def counts(self, summaries: Sequences) -> Array:
        """The hits, the summary's units and the reference's, each for every pair."""
        units = self._units(summaries)
        hits = self._ngrams.matches(units)[0, :, -1]
        return np.array([hits, units.ngram_counts(self._order)[:, -1], self._wanted])

    def _units(self, texts: Sequences) -> Sequences:
        return _skip_units(texts, self._types) if self._skips else texts


def _skip_units(texts: Sequences, types: int) -> Sequences:
    """Each skip bigram as one number, and like ROUGE-1.5.5, each token but a text's last."""
    following = texts.following()
    counts = np.minimum(following, _SKIP + 1) + (following > 0)
    starts = offsets(counts)
    units = np.repeat(texts.tokens.astype(np.int64) * (types + 1), counts)
    for distance in range(1, _SKIP + 2):
        firsts = np.flatnonzero(following >= distance)
        units[starts[firsts] + distance] += texts.tokens[firsts + distance] + 1
    return Sequences(units, starts[texts.starts])
