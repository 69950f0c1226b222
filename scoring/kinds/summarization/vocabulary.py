"""Turns words into numbers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from scoring.kind import Array
from scoring.kinds.summarization import stemming, tokens
from scoring.kinds.summarization.texts import Texts

#: The number of every token that no reference holds.
UNKNOWN = 0

# No tokenizer makes a token of several capital letters.
_TEXT_END, _END_NUMBER = "EOT", -1
_CHUNK = 1 << 17
_GAP = re.compile(rb"[ \n]|\Z")
#: The bits that are left of eight bytes when a word has this many.
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)
_SCATTER = np.uint64(0x9E3779B97F4A7C15)


class Vocabulary:
    """Numbers the references' tokens, and reads any other text with those numbers."""

    def __init__(self, references: Sequence[str], tokenizer: str, stem: bool) -> None:
        self.tokenizer = tokenizer
        self.space = tokens.SPACERS[tokenizer]
        self._stem: Callable[[str], str] = stemming.stem if stem else str
        self._stems: dict[str, int] = {}
        rows = 1 << min(18, max(12, sum(map(len, references)).bit_length()))
        self._rows = np.full((rows, 3), -1, np.int64)
        self.references = self._encode(references, _Table(self._rows, self._add))

    def _add(self, word: str) -> int:
        return self._stems.setdefault(self._stem(word), len(self._stems) + 1)

    def __len__(self) -> int:
        return len(self._stems) + 1

    def number(self, word: str) -> int:
        return self._stems.get(self._stem(word), UNKNOWN)

    def encode(self, texts: Sequence[str]) -> Texts:
        table = _Table(self._rows.copy(), self.number)
        encoded = self._encode(texts, table)
        # The next run will use many of the same words. Rows that threads can see are never written.
        self._rows = table.rows
        return encoded

    def _encode(self, texts: Sequence[str], table: "_Table") -> Texts:
        numbers, breaks = [np.array([_END_NUMBER], np.int32)], [np.array([True])]
        for chunk in _chunks(map(self.space, texts)):
            codes = np.frombuffer(chunk, np.uint8)
            is_break = codes == ord("\n")
            is_gap = is_break | (codes == ord(" "))
            edges = np.flatnonzero(is_gap[1:] != is_gap[:-1]) + 1
            starts, ends = edges[::2], edges[1::2]
            numbers.append(table.look_up(chunk, starts, ends))
            # Whether a line break follows each word. The first place is for the word before.
            follows = np.zeros(len(starts) + 1, bool)
            follows[np.searchsorted(starts, np.flatnonzero(is_break))] = True
            breaks[-1][-1] |= follows[0]
            if len(starts):
                breaks.append(follows[1:])
        codes = np.concatenate(numbers)
        is_end = codes == _END_NUMBER
        ends = np.flatnonzero(is_end)
        opens = (np.concatenate(breaks) | is_end)[:-1][~is_end[1:]]
        return Texts(codes[~is_end], ends - np.arange(len(ends)), opens)


class _Table(dict[bytes, int]):
    """Words' numbers, with a cache in front that NumPy can ask about many words at once.

    A word hashes to one of the `rows`, which holds the 16 bytes and the number of the last word
    put there. Bytes are compared, so a collision costs time and never gives a wrong number.
    """

    def __init__(self, rows: Array, number: Callable[[str], int]) -> None:
        super().__init__({_TEXT_END.encode(): _END_NUMBER})
        self.rows = rows
        self._number = number

    def __missing__(self, word: bytes) -> int:
        self[word] = number = self._number(word.decode(errors="surrogatepass"))
        return number

    def look_up(self, chunk: bytes, starts: Array, ends: Array) -> Array:
        eights: Array = np.ndarray(len(chunk) + 8, "<u8", chunk + bytes(15), strides=(1,))
        lengths = ends - starts
        head = eights[starts] & _FIRST_BYTES.take(lengths, mode="clip")
        tail = eights[starts + 8] & _FIRST_BYTES.take(lengths - 8, mode="clip")
        shift = 65 - len(self.rows).bit_length()
        places = ((head * _SCATTER + tail) * _SCATTER >> shift).view(np.int64)
        rows = self.rows.take(places, axis=0)
        head, tail = head.view(np.int64), tail.view(np.int64)
        # A word that fills all 16 bytes may go on, so the rows cannot vouch for it.
        missed = np.flatnonzero((rows[:, 0] != head) | (rows[:, 1] != tail) | (lengths >= 16))
        bounds = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
        rows[missed, 2] = [self[chunk[start:end]] for start, end in bounds]
        rows[missed, 0], rows[missed, 1] = head[missed], tail[missed]
        missed = missed[np.unique(places[missed], return_index=True)[1]]
        self.rows[places[missed]] = rows[missed]
        return rows[:, 2].astype(np.int32)


def _chunks(texts: Iterable[str]) -> Iterator[bytes]:
    """The texts with their ends marked, in small pieces that begin and end with a space."""
    whole = f" {_TEXT_END} ".join([*texts, ""]).encode(errors="surrogatepass")
    start = 0
    while start < len(whole) and (gap := _GAP.search(whole, start + _CHUNK)):
        yield b" %b " % whole[start : gap.end()]
        start = gap.end()
