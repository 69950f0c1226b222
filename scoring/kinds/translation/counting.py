"""The statistics of BLEU, chrF and chrF++ for every segment of a test set."""

from collections.abc import Sequence
from itertools import chain, pairwise, repeat

import numpy as np

from scoring.kind import Array
from scoring.kinds.translation import tokens
from scoring.kinds.translation.metrics import BLEU_ORDER, CHARACTER_ORDER, WORD_ORDER, chrf
from scoring.texts.arrays import Sequences, offsets
from scoring.texts.ngrams import Ngrams

#: Batches of about this many characters of references keep the work in the processor's cache.
_BATCH_CHARACTERS = 40_000
_CODE_POINTS = 0x110000


class References:
    """Each segment's references, prepared once. Threads may share it."""

    def __init__(self, references: Sequence[Sequence[str]], tokenizer: str) -> None:
        sizes = np.cumsum([sum(map(len, texts)) + 1 for texts in references]) // _BATCH_CHARACTERS
        cuts = [0, *(np.flatnonzero(np.diff(sizes)) + 1).tolist(), len(references)]
        self._batches = [
            (slice(start, end), _Batch(references[start:end], tokenizer))
            for start, end in pairwise(cuts)
        ]

    def count(self, run: Sequence[str]) -> Array:
        """A row for each segment, with the columns that `metrics` names."""
        return np.concatenate([batch.count(run[part]) for part, batch in self._batches])


class _Batch:
    def __init__(self, references: Sequence[Sequence[str]], tokenizer: str) -> None:
        self._tokenizer = tokenizer
        counts = np.array([len(texts) for texts in references])
        # A segment with fewer references repeats its last, which changes none of its statistics.
        turns = range(counts.max())
        texts = [each[min(turn, len(each) - 1)] for turn in turns for each in references]
        bleu, chrfpp = self._split(texts)
        words = dict.fromkeys(chain.from_iterable(bleu + chrfpp))
        self._numbers = {word: number for number, word in enumerate(words, 1)}
        items, types = len(references), len(words) + 1
        encoded = self._encode(bleu)
        self._lengths = np.sort(encoded.lengths.reshape(-1, items), axis=0)
        self._phrases = Ngrams(encoded, items, types, BLEU_ORDER, merged=True)
        self._characters = _Overlap(_characters(texts), items, _CODE_POINTS, CHARACTER_ORDER)
        self._words = _Overlap(self._encode(chrfpp), items, types, WORD_ORDER)

    def count(self, run: Sequence[str]) -> Array:
        bleu, chrfpp = map(self._encode, self._split(run))
        # Of two references that are as close in length, the shorter counts.
        closest = np.abs(self._lengths - bleu.lengths).argmin(axis=0)
        characters = self._characters.count(_characters(run))
        columns = [
            bleu.lengths,
            self._lengths[closest, np.arange(len(run))],
            self._phrases.matches(bleu)[0],
            bleu.ngram_counts(BLEU_ORDER),
            _best(characters),
            _best(np.dstack([characters, self._words.count(chrfpp)])),
        ]
        return np.column_stack(columns).astype(np.int32)

    def _split(self, texts: Sequence[str]) -> tuple[list[list[str]], list[list[str]]]:
        return tokens.bleu_words(texts, self._tokenizer), list(map(tokens.chrf_words, texts))

    def _encode(self, texts: list[list[str]]) -> Sequences:
        """Words that no reference holds are all 0."""
        numbers = map(self._numbers.get, chain.from_iterable(texts), repeat(0))
        return Sequences(np.fromiter(numbers, np.int32), _starts(texts))


class _Overlap:
    """chrF's statistics, over characters or over words."""

    def __init__(self, references: Sequences, items: int, types: int, order: int) -> None:
        self._order = order
        self._ngrams = Ngrams(references, items, types, order)
        self._wanted = references.ngram_counts(order).reshape(-1, items, order)

    def count(self, texts: Sequences) -> Array:
        """By reference, segment and column. A reference too short for an n-gram excuses it."""
        given = texts.ngram_counts(self._order) * (self._wanted > 0)
        triples = np.stack([given, self._wanted, self._ngrams.matches(texts)], axis=-1)
        return triples.reshape(*given.shape[:2], -1)


def _best(statistics: Array) -> Array:
    """Each segment's statistics against the first of its best references."""
    return statistics[chrf(statistics).argmax(axis=0), np.arange(statistics.shape[1])]


def _characters(texts: Sequence[str]) -> Sequences:
    solid = ["".join(text.split()) for text in texts]
    codes = np.frombuffer("".join(solid).encode("utf-32-le", "surrogatepass"), "<u4")
    return Sequences(codes, _starts(solid))


def _starts(texts: Sequence[Sequence[str]]) -> Array:
    return offsets(np.fromiter(map(len, texts), np.int64))
