"""Splits segments into words."""

import re
import string
from collections.abc import Callable, Sequence
from functools import cache

from scoring.kinds.translation.library import sacrebleu

Splitter = Callable[[str], list[str]]

_IDEOGRAPHS = re.compile(r"([\u4e00-\u9fa5]+)")
_PUNCTUATION = frozenset(string.punctuation)
_HAN = re.compile(r"[\u3400-\u9fff]+")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]+")
#: Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
#: A Chinese word has far fewer letters than the Latin names beside it.
_SCRIPT_SHARE = 0.3
_KANA_SHARE = 0.1


@cache
def _tokenizer(name: str) -> Callable[[str], str]:
    tokenizer: Callable[[str], str] = sacrebleu().BLEU(tokenize=name).tokenizer
    return tokenizer


def bleu_words(texts: Sequence[str], tokenizer: str) -> list[list[str]]:
    """What sacreBLEU's tokenizer makes of each text.

    It takes longer than all the counting, so where that changes nothing, it is shown only the
    parts of a text that it might split, and each of those once.
    """
    tokenize = _tokenizer(tokenizer)
    split = cache(lambda text: tokenize(text).split())
    by_parts = {"13a": _by_words, "zh": _by_ideographs}.get(tokenizer)
    words = [by_parts(text, split) if by_parts else split(text.rstrip()) for text in texts]
    forget(tokenize)
    return words


def _by_words(text: str, split: Splitter) -> list[str]:
    """No rule of 13a looks across a space, or splits letters and digits."""
    words: list[str] = []
    for word in text.split():
        words += (word,) if word.isalnum() else split(word)
    return words


def _by_ideographs(text: str, split: Splitter) -> list[str]:
    """To zh, each ideograph is a word, and all are alike as neighbours of what lies between."""
    parts = _IDEOGRAPHS.split(text)
    if len(parts) == 1:
        return split(text)
    words = split(f"{parts[0]}一")[:-1]
    for ideographs, between in zip(parts[1:-2:2], parts[2:-1:2], strict=True):
        words += ideographs
        words += split(f"一{between}一")[1:-1]
    return [*words, *parts[-2], *split(f"一{parts[-1]}")[1:]]


def forget(tokenizer: object) -> None:
    """Empty the caches in which a tokenizer keeps its last 65,536 segments, however long."""
    for each in (tokenizer, getattr(tokenizer, "_post_tokenizer", tokenizer)):
        if clear := getattr(type(each).__call__, "cache_clear", None):
            clear()


def chrf_words(text: str) -> list[str]:
    """As chrF++ has them: a word loses one punctuation mark, from its end or else its start."""
    words: list[str] = []
    for word in text.split():
        if word[-1] in _PUNCTUATION and len(word) > 1:
            words += word[:-1], word[-1]
        elif word[0] in _PUNCTUATION and len(word) > 1:
            words += word[0], word[1:]
        else:
            words.append(word)
    return words


def is_chinese(text: str) -> bool:
    return _share(_HAN, text) >= _SCRIPT_SHARE and _share(_KANA, text) < _KANA_SHARE


def is_unspaced(text: str) -> bool:
    """Whether the text is in a script that puts no spaces between words."""
    return _share(_UNSPACED, text) >= _SCRIPT_SHARE


def _share(script: re.Pattern[str], text: str) -> float:
    found = sum(map(len, script.findall(text)))
    return found and found / max(1, sum(map(str.isalpha, text)))
