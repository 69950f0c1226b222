"""The training vocabulary, from a segmented corpus or from a word list."""

import re
from collections.abc import Iterator

from scoring.errors import InputError
from scoring.files import File, read_text
from scoring.kind import Warn
from scoring.kinds.segmentation.columns import from_columns
from scoring.kinds.segmentation.marks import Tags, evident_marking
from scoring.kinds.segmentation.wording import quoted
from scoring.language import gettext as _

_SAMPLE, _BLOCK = 1 << 16, 1 << 20
_NUMBER = r"-?[0-9]++(?:[.,][0-9]++)*+(?:[eE]-?[0-9]++)?"
_TAG = r"[A-Za-z]{1,8}"
#: Lists that hold more than the word on each line. The group is the word.
_LISTS = tuple(
    re.compile(rf"(?m)^[^\S\n]*+{entry}[^\S\n]*+$".replace("␣", r"[^\S\n]++"))
    for entry in (
        rf"(\S++)(?:␣{_TAG})?␣{_NUMBER}(?:␣(?:{_NUMBER}|{_TAG})){{0,3}}",
        rf"{_NUMBER}␣(\S++)",
        rf'"?(\S{{1,200}}?)"?[,;:] ?{_NUMBER}',
        rf"(?![A-Za-z]++\s)(\S++)␣{_TAG}",
    )
)
_HEADER = re.compile(
    r"(?i)\s*+(?:(?:words?|tokens?|counts?|freq|frequency|pos|tag|词|词语|词频|詞|詞語|詞頻)"
    r"(?:[ \t,;]+|(?=\n))){2,4}\n"
)
#: The People's Daily corpus brackets names of several words: [中央/n 电视台/n]nt.
_BRACKETS = re.compile(r"(?<!\S)\[(?=[^\s/])|(?<=[a-z])\][a-z]{1,3}(?!\S)")


def read_vocabulary(file: File, warn: Warn) -> set[str]:
    text = read_text(file, warn)
    if header := _HEADER.match(text):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    text = from_columns(text, warn) or _from_list(text, warn) or _unmarked(text, warn)
    words: set[str] = set()
    for block in _blocks(text):
        words.update(block.split())
    if not words:
        raise InputError(_("The file holds no words. Check that it is the right one."))
    return words


def _from_list(text: str, warn: Warn) -> str | None:
    """The words alone, if the lines also hold counts or tags."""
    sample = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    for entry in _LISTS:
        rest = [line for line in sample if not entry.match(line)]
        fitting = len(sample) - len(rest)
        # Some entries may be a bare word; a corpus would show itself by its longer lines.
        if fitting > len(rest) and sum(len(line.split()) > 1 for line in rest) <= fitting / 10:
            example = next(filter(None, map(entry.match, sample)))
            message = _(
                "The file was read as a word list, so that “{line}” gives the word “{word}”."
            )
            warn(message.format(line=quoted(example[0].strip()), word=quoted(example[1])))
            return entry.sub(r"\1", text)
    return None


def _unmarked(text: str, warn: Warn) -> str:
    marking = evident_marking(text)
    if marking is None:
        return text
    message = _(
        "The words are marked with “{mark}”. The marks, and any tags after them, were left out."
    )
    warn(message.format(mark=quoted(marking.mark)))
    blocks = _blocks(text)
    if marking == Tags("/"):
        blocks = (_BRACKETS.sub("", block) for block in blocks)
    return "".join(map(marking.remove, blocks))


def _blocks(text: str) -> Iterator[str]:
    """The text in pieces cut at white space, so that its words are never all in memory at once."""
    start, space = 0, re.compile(r"\s|\Z")
    while start < len(text):
        found = space.search(text, start + _BLOCK)
        end = found.start() if found else len(text)
        yield text[start:end]
        start = end
