"""Counts the n-grams that texts share with their references, hundreds of items at a time."""

from dataclasses import dataclass

import numpy as np

from scoring.kind import Array
from scoring.texts.arrays import Sequences, find, offsets


@dataclass(frozen=True, eq=False)
class _Level:
    """The n-grams of one length. Each has a *slot*, its place among the sorted keys.

    A key is made of the n-gram's last token and the slot of what precedes it, or of its item.
    """

    keys: Array
    #: By reference and slot.
    counts: Array
    #: Where each item's slots begin, then where the last item's end.
    bounds: Array


class Ngrams:
    """Some items' references, indexed once. Threads may share it.

    `references` holds every item's first, then every item's second, and so on. Tokens are numbers
    below `types`. If `merged`, an item's references act as one, which has each n-gram as often as
    any of them does.
    """

    def __init__(
        self, references: Sequences, items: int, types: int, order: int, *, merged: bool = False
    ) -> None:
        self._types = types
        self._levels = []
        turns, slots = np.divmod(references.owners().astype(np.int64), items)
        depth, bounds = len(references.lengths) // items, np.arange(items + 1)
        places, following = np.arange(len(slots)), references.following()
        for _length in range(order):
            keys, slots = np.unique(slots * types + references.tokens[places], return_inverse=True)
            counts = np.bincount(turns[places] * len(keys) + slots, minlength=depth * len(keys))
            counts = counts.astype(np.min_scalar_type(counts.max(initial=0))).reshape(depth, -1)
            bounds = np.searchsorted(keys, bounds * types)
            counts = counts.max(axis=0, keepdims=True) if merged else counts
            self._levels.append(_Level(keys, counts, bounds))
            goes_on = following[places] > 0
            places, slots = places[goes_on] + 1, slots[goes_on]

    def matches(self, texts: Sequences) -> Array:
        """The clipped matches of one text for each item, by reference, item and length."""
        slots, has_next = texts.owners().astype(np.int64), texts.following() > 0
        places = np.arange(len(slots))
        matches = []
        for level in self._levels:
            found, slots = find(level.keys, slots * self._types + texts.tokens[places])
            clipped = np.minimum(np.bincount(slots, minlength=len(level.keys)), level.counts)
            matches.append([np.diff(offsets(each)[level.bounds]) for each in clipped])
            places = places[found]
            goes_on = has_next[places]
            places, slots = places[goes_on] + 1, slots[goes_on]
        return np.stack(matches, axis=-1)
