"""Segmented text as one string and arrays of offsets into it, with no object per word."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from scoring.kind import Array

#: By code point. U+3000 is the last white space, so the entry after it stands for all the rest.
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])
#: Small enough that a block's arrays stay in the processor's cache.
_BLOCK = 1 << 15


@dataclass(frozen=True, eq=False)
class Segmented:
    """Sentences of words. A sentence is a line that is not blank."""

    #: All the characters but white space.
    characters: str
    #: Where each word, and each sentence, starts in `characters`; then where the last one ends.
    words: Array
    sentences: Array
    #: Each sentence's line in its file, counted from 1.
    lines: Array

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def word_count(self) -> int:
        return len(self.words) - 1

    @property
    def is_unsegmented(self) -> bool:
        """Whether almost no place inside a sentence holds a word break."""
        return self.word_count - len(self) < 0.05 * (len(self.characters) - len(self))

    def has_text_of(self, other: "Segmented") -> bool:
        return self.characters == other.characters and np.array_equal(
            self.sentences, other.sentences
        )

    def sentence(self, index: int) -> str:
        """One sentence without its spaces; nothing past the last."""
        if index >= len(self):
            return ""
        return self.characters[self.sentences[index] : self.sentences[index + 1]]

    def spaced(self, index: int) -> str:
        """One sentence with a space between its words."""
        first, last = self.words.searchsorted(self.sentences[index : index + 2])
        return " ".join(_cut(self.characters, self.words[first : last + 1]))

    def each_sentence(self) -> Iterator[str]:
        return _cut(self.characters, self.sentences)

    def each_word(self) -> Iterator[str]:
        return _cut(self.characters, self.words)

    def lengths(self) -> Array:
        return np.subtract(self.words[1:], self.words[:-1], dtype=np.int32)

    def first_words(self) -> Array:
        """The index of each sentence's first word; then the number of words."""
        return np.searchsorted(self.words, self.sentences)

    def encode(self, *, spaced: bool) -> bytes:
        """UTF-8 with a sentence a line, and one space between words or none."""
        ends = (self.words if spaced else self.sentences)[1:]
        gaps = np.full(len(ends), ord(" "), "<u4")
        gaps[np.searchsorted(ends, self.sentences[1:])] = ord("\n")
        codes = np.insert(np.frombuffer(self.characters.encode("utf-32-le"), "<u4"), ends, gaps)
        return str(codes.data, "utf-32-le").encode()


def scan(text: str, most: int | None = None) -> Segmented:
    """Split text at LF and at white space. Stops soon after `most` characters of words."""
    none = np.zeros(0, np.intp)
    pieces, words, sentences, lines = [], [none], [none], [none]
    size, line, after_space, sentence_line = 0, 1, True, 0
    for start in range(0, len(text), _BLOCK):
        codes = np.frombuffer(text[start : start + _BLOCK].encode("utf-32-le"), "<u4")
        space = np.concatenate([[after_space], _IS_SPACE.take(codes, mode="clip")])
        kept = (~space[1:]).nonzero()[0]
        pieces.append(str(codes.take(kept).data, "utf-32-le"))
        words.append(space.take(kept).nonzero()[0] + size)
        # Where each line of the block starts among the kept characters, and then where they end.
        edges = np.concatenate([[0], kept.searchsorted((codes == 10).nonzero()[0]), [len(kept)]])
        filled = (edges[1:] > edges[:-1]).nonzero()[0]
        filled = filled[filled + line > sentence_line]  # A line can run on from the last block.
        sentences.append(edges[filled] + size)
        lines.append(filled + line)
        sentence_line = lines[-1][-1] if len(filled) else sentence_line
        size, line, after_space = size + len(kept), line + len(edges) - 2, space[-1]
        if most is not None and size > most:
            break
    return Segmented(
        "".join(pieces),
        np.concatenate([*words, [size]]),
        np.concatenate([*sentences, [size]]),
        np.concatenate(lines),
    )


def _cut(characters: str, offsets: Array) -> Iterator[str]:
    for block in range(0, len(offsets), _BLOCK):
        for start, end in pairwise(offsets[block : block + _BLOCK + 1].tolist()):
            yield characters[start:end]
