"""ROUGE for every document of a test set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.kind import Array
from scoring.kinds.summarization.extras import Extra
from scoring.kinds.summarization.matching import Batch
from scoring.kinds.summarization.options import RougeOptions
from scoring.kinds.summarization.sentences import arrange
from scoring.kinds.summarization.vocabulary import Vocabulary
from scoring.texts.arrays import offsets

VARIANTS = ("rouge1", "rouge2", "rougeL", "rougeLsum")
PARTS = ("precision", "recall", "f")
#: A text has one bigram fewer than it has tokens.
_SHORTFALL = np.array([0, 1, 0, 0])
#: Batches of about this many reference tokens keep the work in the processor's cache.
_BATCH_TOKENS = 30_000


def columns(extras: Sequence[str] = ()) -> list[str]:
    """The columns of `Rouge.score`. Those of extra variants come last."""
    variants = [*VARIANTS, *(f"rouge{name}" for name in extras)]
    return [f"{variant}_{part}" for variant in variants for part in PARTS]


@dataclass(frozen=True, eq=False)
class Scores:
    """A row of `columns` for each document, and how many tokens its summary was scored on."""

    values: Array
    lengths: Array

    def column(self, name: str) -> Array:
        return self.values[:, columns().index(name)]


class Rouge:
    """References, prepared once. Threads may share it."""

    def __init__(self, references: Sequence[Sequence[str]], options: RougeOptions) -> None:
        self.options = options
        arranged = [arrange(text, options.sentences) for texts in references for text in texts]
        self.vocabulary = Vocabulary(arranged, options.tokenizer, options.stem)
        self.references = self.vocabulary.references
        #: Document `i` has the references from `firsts[i]` up to `firsts[i + 1]`.
        self.firsts = offsets(np.array([len(texts) for texts in references]))
        self._batches = list(self._batch())

    def _batch(self) -> Iterator[tuple[Array, Batch, list[Extra]]]:
        """Every document's first reference, then every second one, and so on."""
        counts, lengths = np.diff(self.firsts), self.references.lengths
        for turn in range(counts.max()):
            documents = np.flatnonzero(counts > turn)
            sizes = np.cumsum(lengths[self.firsts[documents] + turn]) // _BATCH_TOKENS
            for chosen in np.split(documents, np.flatnonzero(np.diff(sizes)) + 1):
                references = self.references.take(self.firsts[chosen] + turn)
                types = len(self.vocabulary)
                extras = [Extra(name, references, types) for name in self.options.extras]
                yield chosen, Batch(references, types), extras

    def score(self, summaries: Sequence[str]) -> Scores:
        """Score one summary for each document."""
        options = self.options
        texts = self.vocabulary.encode([arrange(text, options.sentences) for text in summaries])
        lengths = np.zeros(len(summaries), np.int64)
        # Hits, summary length and reference length, by document and variant.
        totals = np.zeros((3, len(summaries), len(VARIANTS) + len(options.extras)))
        for documents, batch, extras in self._batches:
            taken = texts.take(documents, options.max_words)
            lengths[documents] = taken.lengths
            sizes = (each.lengths[:, None] - _SHORTFALL for each in (taken, batch.references))
            counts = np.maximum([batch.hits(taken), *sizes], 0)
            counts = np.dstack([counts, *(extra.counts(taken) for extra in extras)])
            kept = totals[:, documents]
            if options.references == "pooled":
                totals[:, documents] = kept + counts
            else:
                better = ratios(*counts)[2] > ratios(*kept)[2]
                totals[:, documents] = np.where(better, counts, kept)
        return Scores(np.stack(ratios(*totals), axis=-1).reshape(len(summaries), -1), lengths)


def ratios(hits: Array, summary: Array, reference: Array) -> tuple[Array, Array, Array]:
    """Precision, recall and F, by rouge-score's own arithmetic so that ties fall the same way."""
    precision, recall = hits / np.maximum(summary, 1), hits / np.maximum(reference, 1)
    return precision, recall, 2 * precision * recall / np.where(hits, precision + recall, 1)
