"""Summaries cut from the sources: the lead baseline and the greedy oracle."""

from collections.abc import Sequence

import numpy as np

from scoring.kind import Array
from scoring.kinds.summarization import sentences
from scoring.kinds.summarization.rouge import Rouge, ratios
from scoring.texts.arrays import offsets, spread

_SAMPLE = 200
#: Lines are paragraphs when the rule finds this many more sentences than there are lines.
_PARAGRAPHS = 1.25
# These two keep the search linear when a source is a whole book, or has no punctuation.
_CANDIDATES = 500
_LONGEST_SENTENCE = 5000


def lead(sources: Sequence[str], rouge: Rouge) -> list[str]:
    """The first sentences of each source, as many as a reference has on average."""
    references = rouge.references
    count = max(1, int(references.opens.sum() / len(references.lengths) + 0.5))
    return ["\n".join(each[:count]) for each in _split(sources, rouge.options.sentences)]


def oracle(sources: Sequence[str], rouge: Rouge) -> list[str]:
    """Add, while any helps, the sentence that most raises the mean of ROUGE-1 and ROUGE-2 F."""
    split = _split(sources, rouge.options.sentences)
    texts = rouge.vocabulary.encode([sentence for each in split for sentence in each])
    firsts = offsets(np.array([len(each) for each in split]))
    # One table serves every document: each numbers its own tokens in it, then wipes them.
    local = np.zeros(len(rouge.vocabulary), np.int64)
    summaries = []
    for document, each in enumerate(split):
        references = [rouge.references[at] for at in range(*rouge.firsts[document : document + 2])]
        types = np.unique(np.concatenate(references))
        local[types] = np.arange(1, len(types) + 1)
        starts = texts.starts[firsts[document] : firsts[document + 1] + 1]
        target = _Target([local[tokens] for tokens in references], len(types) + 1, rouge)
        chosen = _choose(local[texts.tokens[starts[0] : starts[-1]]], starts - starts[0], target)
        local[types] = 0
        summaries.append("\n".join([each[at] for at in chosen] or each[:1]))
    return summaries


def _split(sources: Sequence[str], mode: str) -> list[list[str]]:
    """Each source's sentences: its lines where those are sentences, and otherwise by rule."""
    if mode == "auto":
        return [sentences.lines(sentences.arrange(text, mode)) for text in sources]
    sample = "\n".join([text for text in sources if "\n" in text][:_SAMPLE])
    found = len(sentences.lines(sentences.break_by_rule(sample)))
    trusted = found <= _PARAGRAPHS * len(sentences.lines(sample))
    return [
        sentences.lines(text if trusted and "\n" in text else sentences.break_by_rule(text))
        for text in sources
    ]


class _Target:
    """One document's references, as counts of tokens and bigrams. Number 0 matches nothing."""

    def __init__(self, references: list[Array], types: int, rouge: Rouge) -> None:
        self._options = rouge.options
        self._types = types
        keys = [self._keys(tokens) for tokens in references]
        bigrams = np.unique(np.concatenate(keys))
        self._bigrams = np.zeros(types * types, np.uint16)
        self._bigrams[bigrams] = np.arange(1, len(bigrams) + 1)
        self._width = max(types, len(bigrams) + 1)
        grams = [references, [self._bigrams[each] for each in keys]]
        # By length of n-gram, reference, candidate and n-gram.
        self._counts = np.array(
            [[[np.bincount(each, minlength=self._width)] for each in row] for row in grams]
        )
        self._lengths = self._counts.sum(axis=-1)

    def _keys(self, tokens: Array) -> Array:
        return tokens[:-1] * self._types + tokens[1:]

    def merits(self, tokens: Array, lengths: Array) -> Array:
        """ROUGE-1 F plus ROUGE-2 F for candidates of these lengths, which lie end to end."""
        if limit := self._options.max_words:
            starts, lengths = np.cumsum(lengths) - lengths, np.minimum(lengths, limit)
            tokens = tokens[spread(starts, lengths)]
        size = len(lengths) * self._width
        rows = np.repeat(np.arange(0, size, self._width), lengths)
        bigrams = self._bigrams[self._keys(tokens)]
        bigrams[np.cumsum(lengths)[:-1] - 1] = 0
        grams = np.concatenate([rows + tokens, rows[1:] + size + bigrams])
        counts = np.bincount(grams, minlength=2 * size).reshape(2, -1, self._width)
        references = self._counts.swapaxes(0, 1)
        hits = np.stack([np.minimum(counts, each).sum(axis=-1) for each in references], axis=1)
        sizes, wanted = np.array([[lengths], [lengths - 1]]), self._lengths
        if self._options.references == "pooled":
            sizes = sizes * hits.shape[1]
            hits, wanted = hits.sum(axis=1, keepdims=True), wanted.sum(axis=1, keepdims=True)
        return ratios(hits, sizes, wanted)[2].max(axis=1).sum(axis=0)


def _choose(tokens: Array, starts: Array, target: _Target) -> list[int]:
    """The greedy choice among one source's sentences, in the source's order."""
    lengths = np.diff(starts)
    matches = np.diff(offsets(tokens > 0)[starts]) * (lengths <= _LONGEST_SENTENCE)
    left = np.flatnonzero(matches)
    if len(left) > _CANDIDATES:
        left = np.sort(np.argsort(-matches, kind="stable")[:_CANDIDATES])
    chosen, best = left[:0], 0.0
    while len(left):
        candidates = np.empty((len(left), len(chosen) + 1), np.int64)
        candidates[:, 0], candidates[:, 1:] = left, chosen
        candidates.sort()
        sizes = lengths[candidates]
        joined = tokens[spread(starts[candidates].ravel(), sizes.ravel())]
        merits = target.merits(joined, sizes.sum(axis=1))
        winner = merits.argmax()
        if merits[winner] <= best:
            break
        chosen, best, left = candidates[winner], merits[winner], left[left != left[winner]]
    return chosen.tolist()
