"""Counts what summaries share with their references, hundreds of pairs at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import LCSseq

from scoring.kind import Array
from scoring.kinds.summarization import lcs
from scoring.kinds.summarization.texts import Texts
from scoring.kinds.summarization.vocabulary import UNKNOWN
from scoring.texts.arrays import find, offsets, spread

#: The longest summary sentence that is traced in step with others.
_STEPS = 512
#: About how many masks are traced at once, which bounds the memory that tracing takes.
_MASKS = 1 << 20


@dataclass(frozen=True, eq=False)
class _Shared:
    """The summary tokens that their reference holds too."""

    places: Array
    slots: Array


class Batch:
    """Some references, indexed once, each to be matched with a summary of its own.

    A *slot* stands for one distinct token of one reference.
    """

    def __init__(self, references: Texts, types: int) -> None:
        self.references = references
        self._types = types
        owners = references.owners()
        self._keys, self._slots, self._counts = np.unique(
            self._key(references), return_inverse=True, return_counts=True
        )
        self._owners = self._keys // types
        self._first_slots = np.searchsorted(self._owners, np.arange(len(references.starts) - 1))
        self._bigrams, self._bigram_counts = np.unique(
            self._bigram_keys(self._slots)[owners[1:] == owners[:-1]], return_counts=True
        )
        self._bigram_owners = self._owners[self._bigrams // len(self._keys)]
        self._spellings = self._spell(self._slots)
        self._index_sentences(owners)

    def _index_sentences(self, owners: Array) -> None:
        """For each slot, list the sentences that hold it, each with its mask."""
        opens = self.references.opens
        self._bounds = np.append(np.flatnonzero(opens), len(opens))
        self._sentence_owners = owners[opens]
        self._sentences = np.cumsum(opens) - 1
        self._wide = np.zeros(len(self._first_slots), bool)
        self._wide[self._sentence_owners[np.diff(self._bounds) > lcs.WIDTH]] = True
        depths = np.arange(len(opens)) - self._bounds[self._sentences]
        self._bits = np.uint64(1) << (depths % lcs.WIDTH).astype(np.uint64)
        order = np.argsort(self._slots.astype(np.min_scalar_type(len(opens))), kind="stable")
        slots, sentences = self._slots[order], self._sentences[order]
        firsts = _changes(slots, sentences)
        self._masks = np.bitwise_or.reduceat(self._bits[order], firsts)
        self._mask_sentences = sentences[firsts].astype(np.min_scalar_type(len(self._bounds)))
        self._mask_counts = np.bincount(slots[firsts])
        self._mask_starts = offsets(self._mask_counts)

    def hits(self, summaries: Texts) -> Array:
        """For each pair, the matches under ROUGE-1, ROUGE-2, ROUGE-L and ROUGE-Lsum."""
        known = np.flatnonzero(summaries.tokens != UNKNOWN)
        places, slots = find(self._keys, self._key(summaries)[known])
        shared = _Shared(known[places], slots)
        counts = np.bincount(slots, minlength=len(self._keys))
        traced = np.bincount(self._slots[self._trace(summaries, shared)], minlength=len(counts))
        columns: list[Array] = [
            np.add.reduceat(np.minimum(counts, self._counts), self._first_slots),
            self._bigram_hits(shared),
            np.fromiter(map(LCSseq.similarity, self._spellings, self._spell(slots)), np.int64),
            np.add.reduceat(np.minimum(counts, traced), self._first_slots),
        ]
        return np.column_stack(columns)

    def _key(self, texts: Texts) -> Array:
        return np.repeat(np.arange(len(texts.lengths)) * self._types, texts.lengths) + texts.tokens

    def _bigram_keys(self, slots: Array) -> Array:
        return slots[:-1] * len(self._keys) + slots[1:]

    def _bigram_hits(self, shared: _Shared) -> Array:
        # A pair of slots from two references is in no index, so summaries need no border.
        keys = self._bigram_keys(shared.slots)[np.diff(shared.places) == 1]
        counts = np.bincount(find(self._bigrams, keys)[1], minlength=len(self._bigrams))
        clipped = np.minimum(counts, self._bigram_counts)
        return np.bincount(self._bigram_owners, clipped, len(self._first_slots))

    def _spell(self, slots: Array) -> list[str]:
        """Each text as a string with one character per token, which is how rapidfuzz is quick."""
        owners = self._owners[slots]
        letters = (slots - self._first_slots[owners]).astype("<u2").tobytes().decode("utf-16-le")
        bounds = np.searchsorted(owners, np.arange(len(self._first_slots) + 1))
        return [letters[start:end] for start, end in pairwise(bounds.tolist())]

    def _trace(self, summaries: Texts, shared: _Shared) -> Array:
        """Which reference tokens are on the subsequence shared with some summary sentence."""
        bounds = np.append(np.flatnonzero(summaries.opens), len(summaries.opens))
        owners = np.searchsorted(summaries.starts, bounds[:-1], side="right") - 1
        long = self._wide[owners] | (np.diff(bounds) > _STEPS)
        sentences = (np.cumsum(summaries.opens, dtype=np.int32) - 1)[shared.places]
        follows = shared.places + 1
        is_last = follows == bounds[sentences + 1]
        short = ~long[sentences]
        sentences, slots, places = sentences[short], shared.slots[short], shared.places[short]
        found = np.zeros(len(self._bounds), np.uint64)
        is_last = is_last[short]
        for part in _parts(self._mask_counts[slots], sentences):
            self._trace_short(slots[part], places[part], sentences[part], is_last[part], found)
        traced = (found[self._sentences] & self._bits) != 0
        for owner in np.unique(owners[long]):
            first, last = np.searchsorted(owners, [owner, owner + 1])
            chosen = first + np.flatnonzero(long[first:last])
            texts = {tuple(summaries.tokens[bounds[at] : bounds[at + 1]].tolist()) for at in chosen}
            first, last = np.searchsorted(self._sentence_owners, [owner, owner + 1])
            for start, end in pairwise(self._bounds[first : last + 1]):
                reference = self.references.tokens[start:end].tolist()
                traced[start:end] |= lcs.trace_long(reference, texts)
        return traced

    def _trace_short(
        self, slots: Array, places: Array, sentences: Array, is_last: Array, found: Array
    ) -> None:
        """Add to `found`, by reference sentence, what these summary tokens trace."""
        counts = self._mask_counts[slots]
        masks = spread(self._mask_starts[slots], counts)
        targets = self._mask_sentences[masks]
        order = np.argsort(targets, kind="stable")
        tokens = np.repeat(np.arange(len(slots)), counts)[order]
        targets = targets[order]
        starts = _changes(targets, sentences[tokens])
        gaps = np.append(np.diff(places[tokens]) != 1, True)
        ends = np.append(starts[1:], len(tokens)) - 1
        gaps[ends] = ~is_last[tokens[ends]]
        traced = lcs.trace_many(self._masks[masks[order]], gaps, starts)
        np.bitwise_or.at(found, targets[starts], traced)


def _changes(first: Array, second: Array) -> Array:
    """Where a run of equal pairs begins."""
    return np.flatnonzero(np.append(True, (first[1:] != first[:-1]) | (second[1:] != second[:-1])))


def _parts(weights: Array, sentences: Array) -> Iterator[slice]:
    """Stretches of whole sentences that weigh about `_MASKS` each."""
    totals = np.cumsum(weights)
    marks = np.searchsorted(totals, np.arange(0, weights.sum(), _MASKS))
    cuts = np.unique(np.searchsorted(sentences, sentences[marks]))
    return (slice(start, end) for start, end in pairwise([*cuts, len(weights)]))
