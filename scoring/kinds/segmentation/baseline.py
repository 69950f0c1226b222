"""Left-to-right maximal matching, which makes both the baseline and the topline."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set

#: A word longer than this is looked up only where its start is found, since that costs its length.
_LONG = 64


def maximal_matching(sentences: Iterable[str], vocabulary: Set[str]) -> Iterator[str]:
    """Each sentence, spaced by taking the longest known word, or else one character, in turn."""
    seen = defaultdict(set)
    for word in vocabulary:
        seen[word[:2]].add(len(word))
    lengths = {start: sorted(found, reverse=True) for start, found in seen.items()}
    long_starts = {word[:_LONG] for word in vocabulary if len(word) > _LONG}
    for sentence in sentences:
        words, at = [], 0
        while at < len(sentence):
            word = sentence[at]
            for length in lengths.get(sentence[at : at + 2], ()):
                if length > _LONG and sentence[at : at + _LONG] not in long_starts:
                    continue
                if at + length <= len(sentence) and sentence[at : at + length] in vocabulary:
                    word = sentence[at : at + length]
                    break
            words.append(word)
            at += len(word)
        yield " ".join(words)
