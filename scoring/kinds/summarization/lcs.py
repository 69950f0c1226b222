"""Which reference tokens lie on a longest common subsequence: the heart of ROUGE-Lsum.

Several subsequences are often equally long, and the score depends on which is taken. This takes
rouge-score's. Walking back through the table, it prefers a match, then a step back in the
reference if that loses nothing, then a step back in the summary.

A column of the table is a row of bits, one per reference token, cleared where the length rises
(Crochemore et al. 2001). So the walk goes, in each column, straight to the highest bit still in
reach that is a match or a rise. A *mask* holds the places of one token in the reference sentence.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from scoring.kind import Array

#: The longest reference sentence that `trace_many` takes.
WIDTH = 64


def trace_many(masks: Array, gaps: Array, starts: Array) -> Array:
    """The matched places, as bits, of many sentence pairs at once.

    Each pair's masks begin at its entry in `starts`. Summary tokens that match nothing are left
    out, but they steer the walk, so `gaps` marks each mask that is followed by one.
    """
    lengths = np.diff(starts, append=len(masks))
    order = np.argsort(-lengths.astype(np.int16), kind="stable")
    firsts = starts[order]
    # With the longest pairs first, those that are still going are always a prefix.
    going = len(starts) - np.cumsum(np.bincount(lengths))[:-1]
    column = np.full(len(starts), ~np.uint64(0))
    steps = []
    for step, count in enumerate(going):
        places = firsts[:count] + step
        mask, column = masks[places], column[:count]
        matches = column & mask
        column = (column + matches) | (column - matches)
        steps.append((mask, ~column, gaps[places]))
    reach = np.full(len(starts), ~np.uint64(0))
    found = np.zeros(len(starts), np.uint64)
    for mask, rises, gap in reversed(steps):
        ahead = reach[: len(mask)]
        ahead = np.where(gap, _fill_down(rises & ahead), ahead)
        ahead = _fill_down((mask | rises) & ahead)
        match = (ahead ^ (ahead >> 1)) & mask
        found[: len(mask)] |= match
        reach[: len(mask)] = ahead ^ match
    traced = np.empty_like(found)
    traced[order] = found
    return traced


def _fill_down(bits: Array) -> Array:
    """Set every bit below the highest."""
    for shift in (1, 2, 4, 8, 16, 32):
        bits |= bits >> shift
    return bits


def trace_long(reference: Sequence[int], sentences: Iterable[Sequence[int]]) -> Array:
    """For a reference sentence of any length, which tokens any of these sentences matches."""
    places: dict[int, int] = {}
    for place, token in enumerate(reference):
        places[token] = places.get(token, 0) | 1 << place
    found = 0
    for sentence in sentences:
        found |= _trace(list(map(places.get, sentence, repeat(0))), (1 << len(reference)) - 1)
    packed = np.frombuffer(found.to_bytes(len(reference) // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=len(reference), bitorder="little").view(bool)


def _trace(masks: list[int], reach: int) -> int:
    column, rises, columns = reach, 0, []
    for mask in masks:
        if matches := column & mask:
            column = ((column + matches) | (column - matches)) & reach
            rises = column ^ reach
        columns.append(rises)
    found = 0
    for mask, rises in zip(reversed(masks), reversed(columns), strict=True):
        stops = (mask | rises) & reach
        if not stops:
            break
        highest = 1 << (stops.bit_length() - 1)
        found |= highest & mask
        reach = highest - 1 if highest & mask else 2 * highest - 1
    return found
