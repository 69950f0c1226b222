"""Gold prepared for scoring, and a run's words laid over it."""

from dataclasses import dataclass

import numpy as np

from scoring.kind import Array, Dataset
from scoring.kinds.segmentation.alignment import Change, changes, differing, settle
from scoring.kinds.segmentation.segmented import Segmented, scan


@dataclass(frozen=True, eq=False)
class Gold:
    """All that scoring shares between runs. It is never changed, so threads may share it."""

    text: Segmented
    input: Segmented
    #: The training words; empty without training data.
    vocabulary: frozenset[str]
    #: For each word, its length and whether it is out of vocabulary.
    lengths: Array
    is_oov: Array
    #: For each sentence, the index of its first word; then the number of words.
    first_words: Array
    #: The index of each OOV word; and for each sentence, where its own begin among them.
    oov_words: Array
    first_oov_words: Array

    @classmethod
    def load(cls, dataset: Dataset) -> "Gold":
        text = scan(dataset.gold.decode())
        vocabulary = frozenset(dataset.training.decode().split())
        is_oov = np.zeros(text.word_count, bool)
        if vocabulary:
            is_oov = ~np.fromiter(map(vocabulary.__contains__, text.each_word()), bool)
        first_words, oov_words = text.first_words(), is_oov.nonzero()[0]
        return cls(
            text=text,
            input=scan(dataset.input.decode()),
            vocabulary=vocabulary,
            lengths=text.lengths(),
            is_oov=is_oov,
            first_words=first_words,
            oov_words=oov_words,
            first_oov_words=oov_words.searchsorted(first_words),
        )


def tally(chosen: Array, firsts: Array) -> Array:
    """How many are chosen from each index in `firsts` up to the next."""
    return np.diff(chosen.nonzero()[0].searchsorted(firsts))


@dataclass(frozen=True, eq=False)
class Overlay:
    """The words of a run that touch no changed text, and where they lie in the gold."""

    #: Which of the run's words these are.
    intact: Array | slice
    starts: Array
    lengths: Array
    #: For each word of the gold, whether the run has it.
    found: Array

    @classmethod
    def of(cls, run: Segmented, gold: Gold) -> "Overlay":
        intact: Array | slice = slice(None)
        starts, lengths = run.words[:-1], run.lengths()
        if not run.has_text_of(gold.text):
            _start, end, copy_start, copy_end = np.array(_changes(gold.text, run)).T
            passed = copy_end.searchsorted(starts, "right")
            intact = run.words[1:] <= np.append(copy_start, len(run.characters))[passed]
            starts = (starts + np.append(0, end - copy_end)[passed])[intact]
            lengths = lengths[intact]
        length_at = np.zeros(len(gold.text.characters), np.int32)
        length_at[starts] = lengths
        return cls(intact, starts, lengths, length_at.take(gold.text.words[:-1]) == gold.lengths)


def _changes(gold: Segmented, run: Segmented) -> list[Change]:
    """Every difference, by offsets into the whole of both texts."""
    return [
        change for index, *texts in differing(gold, run) for change in _in(index, gold, run, *texts)
    ]


def _in(index: int, gold: Segmented, run: Segmented, source: str, copy: str) -> list[Change]:
    offsets = int(gold.sentences[index]), int(run.sentences[index])

    def edges_on_breaks(change: Change) -> int:
        change = change.moved(*offsets)
        return sum(
            int(text.words[text.words.searchsorted(edge)] == edge)
            for text, edges in ((gold, change[:2]), (run, change[2:]))
            for edge in edges
        )

    found = settle(changes(source, copy), source, copy, edges_on_breaks)
    return [change.moved(*offsets) for change in found]
