"""From texts to arrays of token numbers."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from scoring.kind import Array

#: The number of every token that no reference holds.
UNKNOWN = 0

_ASCII_SHARE = 0.995
_KEPT = (string.ascii_lowercase + string.digits + "\n").encode()
_ASCII = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))
#: How the Unicode names begin in the scripts that are written without spaces.
_UNSPACED = (
    *("CJK ", "IDEOGRAPHIC ", "HIRAGANA ", "KATAKANA", "HALFWIDTH KATAKANA", "BOPOMOFO ", "YI "),
    *("THAI ", "LAO ", "KHMER ", "MYANMAR ", "TIBETAN ", "TAI ", "NEW TAI ", "JAVANESE "),
    "BALINESE ",
)
_LONG_RUN = re.compile(r"[^\w\s]{200}")
_LONGEST_STEMMED = 100
# No tokenizer makes a token of several capital letters.
_SENTENCE_END, _TEXT_END = "EOS", "EOT"
_SIGNS = {_SENTENCE_END: -1, _TEXT_END: -2}
_CHUNK = 1 << 17


def _space_ascii(text: str) -> str:
    return text.lower().encode("ascii", "replace").translate(_ASCII).decode()


@lru_cache(maxsize=1 << 16)
def _space_character(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return character if character == "\n" else " "
    return f" {character} " if unicodedata.name(character, "").startswith(_UNSPACED) else character


def _space_unicode(text: str) -> str:
    # Normalising takes quadratic time in a run of marks. U+034F ends the run, as in UAX #15.
    text = unicodedata.normalize("NFC", _LONG_RUN.sub(_end_run, text)).lower()
    return text.translate({ord(each): _space_character(each) for each in set(text)})


def _end_run(run: re.Match[str]) -> str:
    return run[0] + "\u034f" * unicodedata.category(run[0][-1]).startswith("M")


def _space_characters(text: str) -> str:
    return text.replace("", " ")


#: Each tokenizer leaves white space between tokens and nothing else. Line breaks stay.
SPACERS: Mapping[str, Callable[[str], str]] = {
    "ascii": _space_ascii,
    "unicode": _space_unicode,
    "characters": _space_characters,
}


def has_tokens(text: str, tokenizer: str) -> bool:
    space = SPACERS[tokenizer]
    return bool(space(text[:16]).strip() or space(text).strip())


def suitable_tokenizer(texts: Iterable[str]) -> str:
    """What `auto` means for these references."""
    text = "".join(texts)
    if text.isascii():
        return "ascii"
    letters = "".join(filter(str.isalpha, text))
    plain = len(letters.encode("ascii", "ignore"))
    return "ascii" if plain >= _ASCII_SHARE * len(letters) else "unicode"


@cache
def _porter() -> Callable[[str], str]:
    # Importing any part of NLTK imports all of it, which takes longer than scoring does.
    from nltk.stem.porter import PorterStemmer

    return lru_cache(maxsize=1 << 17)(PorterStemmer().stem)


def _stem(word: str) -> str:
    return _porter()(word) if 3 < len(word) <= _LONGEST_STEMMED else word


def spread(starts: Array, lengths: Array) -> Array:
    """The ranges that begin at `starts` and have these lengths, end to end."""
    return np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())


def offsets(lengths: Array) -> Array:
    """Where each of these lengths begins when they lie end to end, then where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths)])


@dataclass(frozen=True, eq=False)
class Texts:
    """Many texts end to end. Text `i` is `tokens[starts[i]:starts[i + 1]]`."""

    tokens: Array
    #: Whether each token is the first of a sentence.
    opens: Array
    starts: Array

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    def __getitem__(self, index: int) -> Array:
        return self.tokens[self.starts[index] : self.starts[index + 1]]

    def owners(self) -> Array:
        """The text that each token is in."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths)

    def take(self, chosen: Array, limit: int | None = None) -> "Texts":
        """The chosen texts, each cut after `limit` tokens."""
        lengths = np.minimum(self.starts[chosen + 1] - self.starts[chosen], limit or 2**62)
        places = spread(self.starts[chosen], lengths)
        return Texts(self.tokens[places], self.opens[places], offsets(lengths))


class Vocabulary:
    """Numbers the references' tokens, and reads any other text with those numbers."""

    def __init__(self, tokenizer: str, stem: bool) -> None:
        self.tokenizer = tokenizer
        self.space = SPACERS[tokenizer]
        self._stem: Callable[[str], str] = _stem if stem else str
        self._words = dict(_SIGNS)
        self._stems: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._stems) + 1

    def learn(self, texts: Sequence[str]) -> Texts:
        """Encode the references. This alone changes the vocabulary."""

        def number(word: str) -> int:
            return self._stems.setdefault(self._stem(word), len(self._stems) + 1)

        numbers = _Numbers(self._words, number)
        encoded = self._encode(texts, numbers)
        self._words = dict(numbers)
        return encoded

    def encode(self, texts: Sequence[str]) -> Texts:
        return self._encode(texts, _Numbers(self._words, self.number))

    def number(self, word: str) -> int:
        return self._stems.get(self._stem(word), UNKNOWN)

    def _encode(self, texts: Sequence[str], numbers: "_Numbers") -> Texts:
        parts = [np.array([_SIGNS[_TEXT_END]], np.int32)]
        for chunk in _chunks(map(self.space, texts)):
            words = chunk.replace("\n", f" {_SENTENCE_END} ").split()
            parts.append(np.fromiter(map(numbers.__getitem__, words), np.int32, len(words)))
        codes = np.concatenate(parts)
        is_sign = codes < 0
        signs = np.flatnonzero(is_sign)
        starts = (signs - np.arange(len(signs)))[codes[signs] == _SIGNS[_TEXT_END]]
        return Texts(codes[~is_sign], is_sign[:-1][~is_sign[1:]], starts)


class _Numbers(dict[str, int]):
    """One call's own table of words, so that each new word is stemmed once."""

    def __init__(self, known: Mapping[str, int], number: Callable[[str], int]) -> None:
        super().__init__(known)
        self._number = number

    def __missing__(self, word: str) -> int:
        self[word] = number = self._number(word)
        return number


def _chunks(texts: Iterable[str]) -> Iterator[str]:
    """The texts with their ends marked, in pieces small enough to split into lists of words."""
    whole = f" {_TEXT_END} ".join([*texts, ""])
    gap = re.compile(r"\s|\Z")
    start = 0
    while start < len(whole) and (end := gap.search(whole, start + _CHUNK)):
        yield whole[start : end.end()]
        start = end.end()
