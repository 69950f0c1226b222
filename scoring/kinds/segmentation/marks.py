"""Words set apart by a mark (我们/ 喜欢, 我们|喜欢) or followed by a tag (我们/r 喜欢/v)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from scoring.kinds.segmentation.segmented import Segmented

_SAMPLE = 1 << 14
_BRACKETS = re.compile(r"(?<!\S)\[(?=[^\s/])|(?<=[a-z])\]/?[a-z]{1,3}(?!\S)")
_LINE_ID = re.compile(r"(?<!\S)[0-9]{8}-[0-9]{2}-[0-9]{3}-[0-9]{3}(?:/m)?(?!\S)")


@dataclass(frozen=True)
class Tags:
    """A tag after each word, joined to it by `mark`."""

    mark: str

    @property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(rf"(?<=\S){re.escape(self.mark)}[A-Za-z][A-Za-z0-9$-]{{0,15}}(?!\S)")

    def abounds_in(self, sample: str) -> bool:
        return len(self._pattern.findall(sample)) >= max(2, 0.7 * len(sample.split()))

    def remove(self, text: str, input: Segmented | None = None) -> str:
        return self._pattern.sub("", text)

    def ends_every_word_of(self, text: str) -> bool:
        tags = self._pattern.subn("", text)[1]
        return tags > 1 and tags == sum(1 for _word in re.finditer(r"\S+", text))


@dataclass(frozen=True)
class PeoplesDaily(Tags):
    """Tags, with an id before each line and brackets around names: [中央/n 电视台/n]nt."""

    mark: str = "/"

    def remove(self, text: str, input: Segmented | None = None) -> str:
        if input is None or not _LINE_ID.match(input.characters[:19]):
            text = _LINE_ID.sub("", text)
        return super().remove(_BRACKETS.sub("", text))

    def ends_every_word_of(self, text: str) -> bool:
        return super().ends_every_word_of(_BRACKETS.sub("", _LINE_ID.sub("", text)))


@dataclass(frozen=True)
class Separator:
    """`mark` between words, with or without spaces."""

    mark: str

    def abounds_in(self, sample: str) -> bool:
        marks, words = sample.count(self.mark), sample.replace(self.mark, " ").split()
        lines = sum(bool(line.strip()) for line in sample.split("\n"))
        size = sum(map(len, words))
        return marks >= max(2, 0.6 * (len(words) - lines), 0.15 * size)

    def remove(self, text: str, input: Segmented | None = None) -> str:
        """Turn marks into spaces, except those that are characters of the input."""
        if input is None or self.mark not in input.characters:
            return text.replace(self.mark, " ")
        sentences = input.each_sentence()
        return re.sub(r"\S.*", lambda line: self._spare(line[0], next(sentences, "")), text)

    def _spare(self, line: str, sentence: str) -> str:
        mark = re.escape(self.mark)
        # How many marks the input has after so many of its other characters.
        literal, before = {}, 0
        for found in re.finditer(f"{mark}+", sentence):
            literal[found.start() - before] = len(found[0])
            before += len(found[0])
        if not literal:
            return line.replace(self.mark, " ")
        skipped = 0

        def resolve(gap: re.Match[str]) -> str:
            nonlocal skipped
            wanted = literal.get(gap.start() - skipped, 0)
            skipped += len(gap[0])
            return self._resolve(gap[0], wanted, gap.start() == 0 or gap.end() == len(line))

        return re.sub(rf"[{mark}\s]+", resolve, line)

    def _resolve(self, gap: str, wanted: int, at_edge: bool) -> str:
        """A stretch of marks and spaces of which `wanted` marks are text. In doubt, all stay."""
        marks = gap.count(self.mark)
        if not wanted or marks == 2 * wanted + 1:
            return " " + f"{self.mark} " * wanted
        for separator in (f" {self.mark} ", f"{self.mark} "):
            if (spaced := gap.replace(separator, " ")).count(self.mark) == wanted:
                return spaced
        return " " + f"{self.mark} " * wanted if at_edge and marks == 2 * wanted else gap


Marking = Tags | Separator
_TAGS = (PeoplesDaily(), *map(Tags, "_#|"))
_MARKINGS: tuple[Marking, ...] = (Tags("/"), *_TAGS, *map(Separator, "/|\\_,;｜／\u200b"))


def possible_markings(text: str) -> Iterator[Marking]:
    """The markings whose mark is in the text at all."""
    return (marking for marking in _MARKINGS if marking.mark in text)


def evident_marking(text: str) -> Marking | None:
    """The marking that nearly every word at the start of the text bears."""
    sample = text[:_SAMPLE]
    return next((each for each in possible_markings(sample) if each.abounds_in(sample)), None)


def tags_throughout(text: str) -> Tags | None:
    """The tags that every single word bears, which no real text does."""
    present = (each for each in _TAGS if each.mark in text[:_SAMPLE])
    return next((each for each in present if each.ends_every_word_of(text)), None)
