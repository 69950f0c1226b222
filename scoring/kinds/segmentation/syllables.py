"""Words of several syllables, as Vietnamese writes them: sinh viên in text, sinh_viên as a word."""

import re

from scoring.kinds.segmentation.segmented import Segmented

_SAMPLE = 1 << 14
#: The letters that only Vietnamese uses, whole or as combining marks.
_VIETNAMESE = re.compile("[ơưƠƯ\u1ea0-\u1ef9\u0309\u031b]")
_JOINER = re.compile(r"(?<=[^\s_])_(?=[^\s_])")
_SPACE = re.compile(r"(?<=[^\s_])[^\S\n]++(?=[^\s_])")
#: Stands for white space inside a word until the language is known. No text holds it.
_GAP = "\0"


def is_vietnamese(text: str) -> bool:
    sample = text[:_SAMPLE]
    return len(_VIETNAMESE.findall(sample)) > 0.02 * len(sample)


def as_word(cell: str) -> str:
    """A word that may hold spaces. The text that it goes into must pass through `closed`."""
    return _GAP.join(cell.split())


def closed(text: str) -> str:
    return text.replace(_GAP, "_" * is_vietnamese(text))


def underscores_join(text: str, input: Segmented) -> bool:
    """Whether `_` joins syllables. Where it sets words apart, spaces are left with little to do."""
    if is_vietnamese(input.characters):
        return "_" in text
    sample = text[:_SAMPLE]
    return 0 < len(_JOINER.findall(sample)) <= 4 * len(_SPACE.findall(sample))


def without_joiners(text: str, gap: str = "") -> str:
    return _JOINER.sub(gap, text)


def joined(text: str, input: Segmented) -> str:
    """The text without the underscores that are not the input's own."""
    if "_" not in input.characters:
        return text.replace("_", "")
    sentences = input.each_sentence()
    return re.sub(r"\S.*", lambda line: _joined(line[0], next(sentences, "")), text)


def _joined(line: str, sentence: str) -> str:
    first, *rest = line.split("_")
    pieces, at = [first], len("".join(first.split()))
    for piece in rest:
        pieces.append("_" * sentence.startswith("_", at) + piece)
        at += len("".join(pieces[-1].split()))
    return "".join(pieces)
