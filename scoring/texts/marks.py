"""Marks the words that a text shares with others."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import groupby, pairwise

from scoring.analysis import Mark, Span

#: A stretch of a text, with the token that it is, or None if it lies between tokens.
Piece = tuple[str, Hashable | None]


def marked(
    pieces: Sequence[Piece],
    others: Sequence[Sequence[Hashable]],
    otherwise: Mark | None,
    limit: int | None = None,
) -> list[Span]:
    """Mark each of the first `limit` tokens as often as one of the other texts has it."""
    words = [(at, token) for at, (_piece, token) in enumerate(pieces) if token is not None][:limit]
    spare: Counter[Hashable] = Counter()
    for other in others:
        spare |= Counter(other)
    bigrams = {bigram for other in others for bigram in pairwise(other)}
    phrases = {
        at for pair in pairwise(words) if (pair[0][1], pair[1][1]) in bigrams for at, _token in pair
    }
    marks: list[Mark | None] = [None] * len(pieces)
    # Where a word occurs too often, the credit goes first to its use in a shared phrase.
    for at, token in sorted(words, key=lambda word: word[0] not in phrases):
        marks[at] = "good" if spare[token] > 0 else otherwise
        spare[token] -= 1
    for at in range(1, len(pieces) - 1):
        if pieces[at][0] == " " and marks[at - 1] == marks[at + 1]:
            marks[at] = marks[at - 1]
    return [
        Span("".join(piece for (piece, _token), _mark in group), mark)
        for mark, group in groupby(zip(pieces, marks, strict=True), key=lambda each: each[1])
    ]
