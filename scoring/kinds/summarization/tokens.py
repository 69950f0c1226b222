"""The tokenizers."""

import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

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
_BLANK = re.compile(r"[^\S\n]")


def _space_ascii(text: str) -> str:
    return text.lower().encode("ascii", "replace").translate(_ASCII).decode()


@lru_cache(maxsize=1 << 16)
def _space_character(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return character if character == "\n" else " "
    return f" {character} " if unicodedata.name(character, "").startswith(_UNSPACED) else character


def compose(text: str) -> str:
    """The text in NFC."""
    # Normalising takes quadratic time in a run of marks. U+034F ends the run, as in UAX #15.
    return unicodedata.normalize("NFC", _LONG_RUN.sub(_end_run, text))


def _end_run(run: re.Match[str]) -> str:
    return run[0] + "\u034f" * unicodedata.category(run[0][-1]).startswith("M")


def _space_unicode(text: str) -> str:
    text = compose(text).lower()
    return text.translate({ord(each): _space_character(each) for each in set(text)})


def _space_characters(text: str) -> str:
    return _BLANK.sub("", text).replace("", " ")


#: Each tokenizer leaves spaces between tokens and nothing else, except that line breaks stay.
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
    letters = "".join(filter(str.isalpha, compose(text)))
    plain = len(letters.encode("ascii", "ignore"))
    return "ascii" if plain >= _ASCII_SHARE * len(letters) else "unicode"
