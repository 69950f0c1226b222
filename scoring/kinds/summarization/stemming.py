"""NLTK's Porter stemmer, applied as rouge-score applies it."""

from collections.abc import Callable
from functools import cache, lru_cache

_LONGEST = 100
#: Each of the stemmer's steps leaves a word alone unless it has one of these endings. NLTK builds
#: and tries every rule regardless, which takes most of its time.
_STEPS = {
    "_step1a": ("s",),
    "_step1b": ("ed", "ing"),
    "_step1c": ("y",),
    "_step2": ("ional", "ci", "izer", "li", "ation", "ator", "alism", "ness", "iti", "logi"),
    "_step3": ("icate", "ative", "alize", "iciti", "ical", "ful", "ness"),
    "_step4": (
        *("al", "nce", "er", "ic", "ble", "nt", "ion"),
        *("ou", "ism", "ate", "iti", "ous", "ive", "ize"),
    ),
    "_step5a": ("e",),
    "_step5b": ("ll",),
}
_ENDINGS = tuple(ending for endings in _STEPS.values() for ending in endings)


def stem(word: str) -> str:
    return porter()(word) if 3 < len(word) <= _LONGEST and word.endswith(_ENDINGS) else word


@cache
def porter() -> Callable[[str], str]:
    # Importing any part of NLTK imports all of it, which takes longer than scoring does.
    from nltk.stem.porter import PorterStemmer

    stemmer = PorterStemmer()
    # The steps' names are not public. Should they change, stemming is only slower.
    for name, endings in _STEPS.items():
        if step := getattr(stemmer, name, None):
            setattr(stemmer, name, _only_for(endings, step))
    return lru_cache(maxsize=1 << 17)(stemmer.stem)


def _only_for(endings: tuple[str, ...], step: Callable[[str], str]) -> Callable[[str], str]:
    return lambda word: step(word) if word.endswith(endings) else word
