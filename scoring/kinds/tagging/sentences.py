"""Sentences as they were read from a file, whatever its form."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import TypeVar

import numpy as np

from scoring.kind import Array
from scoring.language import gettext as _
from scoring.texts.arrays import offsets

#: Stands for a token that is blank or not known.
NO_TOKEN = "_"
DOCSTART = "-DOCSTART-"
_ID_LINE = "# sent_id = "
_SPACES = re.compile(r"[\x00- ]+")

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Tags:
    """A tag for each token, as its place among the distinct tags."""

    names: Sequence[str]
    codes: Array

    @classmethod
    def of(cls, tags: Sequence[str]) -> "Tags":
        places = {name: at for at, name in enumerate(dict.fromkeys(tags))}
        return cls(list(places), np.fromiter(map(places.__getitem__, tags), np.intp, len(tags)))

    def written(self, part: slice = slice(None)) -> list[str]:
        return [self.names[code] for code in self.codes[part].tolist()]


@dataclass(frozen=True, eq=False)
class Sentences:
    #: For each sentence, the index of its first token; then the number of tokens.
    firsts: Array
    #: In UTF-8, each with a line end. Empty if the file has tags only.
    tokens: bytes
    tags: Tags
    ids: Sequence[str] | None = None
    #: For each token, its line in the file or, negated, the number of its item.
    lines: Array | None = None

    def __len__(self) -> int:
        return len(self.firsts) - 1

    @property
    def size(self) -> int:
        return int(self.firsts[-1])

    @property
    def lengths(self) -> Array:
        return np.diff(self.firsts)

    def words(self) -> list[str]:
        return self.tokens.decode().split("\n")[:-1] or [NO_TOKEN] * self.size

    def cut(self, values: list[Item]) -> Iterator[list[Item]]:
        """One value for each token, sentence by sentence."""
        return (values[start:end] for start, end in pairwise(self.firsts.tolist()))

    def altered(self, other: "Sentences") -> Array:
        """For each token, whether the other's differs."""
        ours, theirs = (np.frombuffer(each.tokens, np.uint8) for each in (self, other))
        ends, other_ends = (np.flatnonzero(each == ord("\n")) + 1 for each in (ours, theirs))
        sizes = np.diff(ends, prepend=0)
        # Line ends are compared too, so a token of another length differs at the first of them.
        facing = theirs.take(stretches(np.append(0, other_ends[:-1]), sizes), mode="clip")
        altered = np.zeros(self.size, bool)
        altered[ends.searchsorted(np.flatnonzero(ours != facing), "right")] = True
        return altered

    def place(self, token: int) -> str:
        """Where to find a token, as the start of a message."""
        line = int(self.lines[token]) if self.lines is not None else 0
        if line > 0:
            return _("Line {line}").format(line=line)
        return _("Item {number}").format(number=-line)

    def only(self, order: list[int]) -> "Sentences":
        """These sentences, in this order."""
        firsts = offsets(self.lengths[order])
        taken = stretches(self.firsts[order], self.lengths[order])
        words = self.words()
        return Sentences(
            firsts,
            self.tokens and as_tokens(words[at] for at in taken.tolist()),
            replace(self.tags, codes=self.tags.codes[taken] if self.tags.names else taken[:0]),
            self.ids and [self.ids[at] for at in order],
            None if self.lines is None else self.lines[taken],
        )

    def encode_input(self) -> bytes:
        """A token a line, with a blank line after each sentence and any id before it."""
        heads = [f"{_ID_LINE}{each}\n" for each in self.ids] if self.ids else [""] * len(self)
        blocks = zip(heads, self.cut(self.words()), strict=True)
        return "".join(head + "\n".join(words) + "\n\n" for head, words in blocks).encode()

    @classmethod
    def decode_input(cls, data: bytes) -> "Sentences":
        blocks = [block.split("\n") for block in data.decode().split("\n\n")[:-1]]
        ids = None
        if all(len(block) > 1 and block[0].startswith(_ID_LINE) for block in blocks):
            ids = [block.pop(0).removeprefix(_ID_LINE) for block in blocks]
        words = list(chain.from_iterable(blocks))
        tokens = b"" if set(words) == {NO_TOKEN} else as_tokens(words)
        return cls(offsets([len(block) for block in blocks]), tokens, Tags.of([]), ids)


def stretches(starts: Array, lengths: Array) -> Array:
    """So many indices from each start, and at least one: one stretch after another."""
    steps = np.ones(lengths.sum(), np.intp)
    jumps = starts.copy()
    jumps[1:] -= (starts + lengths - 1)[:-1]
    steps[np.cumsum(lengths) - lengths] = jumps
    return np.cumsum(steps, out=steps)


def as_tokens(words: Iterable[str]) -> bytes:
    return "\n".join([*words, ""]).encode()


def tidy(text: str) -> str:
    """A token, tag or id that fits in a cell of a line."""
    return _SPACES.sub(" ", text).strip(" ")
