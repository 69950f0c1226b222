"""Finds where two nearly equal texts differ, in time proportional to their length."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Hamming, LCSseq

from scoring.kinds.segmentation.segmented import Segmented

#: Stretches up to this long are aligned exactly, which takes quadratic time.
_EXACT = 2048
#: Longer ones are first cut wherever this many characters agree, if that is within reach.
_ANCHOR, _REACH = 12, 1 << 18
_SLIDE = 16


class Change(NamedTuple):
    """The source's characters from `start` to `end` appear as the copy's between its two."""

    start: int
    end: int
    copy_start: int
    copy_end: int

    def moved(self, by: int, copy_by: int) -> "Change":
        return Change(
            self.start + by, self.end + by, self.copy_start + copy_by, self.copy_end + copy_by
        )

    def through(self, later: "Change") -> "Change":
        return Change(self.start, later.end, self.copy_start, later.copy_end)


def differing(source: Segmented, copy: Segmented) -> Iterator[tuple[int, str, str]]:
    """The index and both texts of each pair of sentences that are not equal."""
    pairs = zip(source.each_sentence(), copy.each_sentence(), strict=False)
    return ((index, one, other) for index, (one, other) in enumerate(pairs) if one != other)


def changes(source: str, copy: str) -> Iterator[Change]:
    """The differences in order. All the characters between them agree."""
    tail = _agreeing(source[::-1], copy[::-1], 0, 0) if len(source) + len(copy) > _EXACT else 0
    end, copy_end = len(source) - tail, len(copy) - tail
    source, copy, at, copy_at = source[:end], copy[:copy_end], 0, 0
    while at < end or copy_at < copy_end:
        size, copy_size = end - at, copy_end - copy_at
        if max(size, copy_size) > _EXACT:
            same = _agreeing(source, copy, at, copy_at)
            at, copy_at = at + same, copy_at + same
            size, copy_size = _next_anchor(source, copy, at, copy_at)
        for change in _align(source[at : at + size], copy[copy_at : copy_at + copy_size]):
            yield change.moved(at, copy_at)
        at, copy_at = at + size, copy_at + copy_size


def _agreeing(source: str, copy: str, at: int, copy_at: int) -> int:
    """How many characters agree from these places on."""
    most, same, step = min(len(source) - at, len(copy) - copy_at), 0, 16
    while step and same < most:
        step = min(step, most - same)
        if source.startswith(copy[copy_at + same : copy_at + same + step], at + same):
            same, step = same + step, step * 2
        else:
            step //= 2
    return same


def _next_anchor(source: str, copy: str, at: int, copy_at: int) -> tuple[int, int]:
    """How far on in each text they agree again; failing that, the rest of both."""
    rest = (len(source) - at, len(copy) - copy_at)
    reach = 8
    while reach <= _REACH and reach < 2 * max(rest):
        steps = range(min(reach, rest[0] - _ANCHOR + 1))
        places = {source[at + step : at + step + _ANCHOR]: step for step in reversed(steps)}
        found = []
        for step in range(min(reach, rest[1] - _ANCHOR + 1)):
            anchor = copy[copy_at + step : copy_at + step + _ANCHOR]
            if source.startswith(anchor, at + step):
                found.append((step, step))
            elif anchor in places:
                found.append((places[anchor], step))
        if found:
            return min(found, key=lambda pair: (max(pair), abs(pair[0] - pair[1])))
        reach *= 2
    return rest


def _align(source: str, copy: str) -> Iterator[Change]:
    """Keep as many characters as can be kept, and in their places if that is possible."""
    if max(len(source), len(copy)) > _EXACT:
        yield Change(0, len(source), 0, len(copy))
        return
    edits = LCSseq.editops(source, copy)
    if len(source) == len(copy) and 2 * Hamming.distance(source, copy) == len(edits):
        edits = Hamming.editops(source, copy)
    at = copy_at = 0
    for block in edits.as_matching_blocks():
        if (block.a, block.b) != (at, copy_at):
            yield Change(at, block.a, copy_at, block.b)
        at, copy_at = block.a + block.size, block.b + block.size


def settle(
    found: Iterable[Change], source: str, copy: str, merit: Callable[[Change], int] | None = None
) -> list[Change]:
    """Place each gap that could lie in several places: beside another change, else by `merit`.

    Leaving 中国 out of 中国中心 gives the same text as leaving 国中 out, but only one spares 中心.
    """
    done: list[Change] = []
    waiting = list(found)[::-1]
    while waiting:
        change = waiting.pop()
        floor = done[-1].end if done else 0
        ceiling = waiting[-1].start if waiting else len(source)
        places = _places(change, source, copy, floor, ceiling)
        if done and places[0].start == floor:
            waiting.append(done.pop().through(places[0]))
        elif waiting and places[-1].end == ceiling:
            waiting.append(places[-1].through(waiting.pop()))
        else:
            done.append(max(places, key=merit) if merit and len(places) > 1 else change)
    return done


def _places(change: Change, source: str, copy: str, floor: int, ceiling: int) -> list[Change]:
    """The changes within these bounds that have the same effect, from left to right."""
    if change.copy_start == change.copy_end:
        text, start, end = source, change.start, change.end
    elif change.start == change.end:
        text, start, end = copy, change.copy_start, change.copy_end
    else:
        return [change]
    left = right = 0
    while (
        left < min(_SLIDE, change.start - floor) and text[start - left - 1] == text[end - left - 1]
    ):
        left += 1
    while right < min(_SLIDE, ceiling - change.end) and text[start + right] == text[end + right]:
        right += 1
    return [change.moved(shift, shift) for shift in range(-left, right + 1)]
