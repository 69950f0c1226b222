"""The training vocabulary, from a segmented corpus or from a word list."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from scoring.errors import FieldNeeded, InputError
from scoring.files import File, roles
from scoring.files.records_fields import quoted as quoted_names
from scoring.kind import Warn
from scoring.kinds.segmentation.columns import from_columns
from scoring.kinds.segmentation.marks import PeoplesDaily, Tags, evident_marking
from scoring.kinds.segmentation.records import from_records, has_fields, read_cells
from scoring.kinds.segmentation.syllables import without_joiners
from scoring.kinds.segmentation.unaided import read_word_rows
from scoring.kinds.segmentation.wording import marks_left_out, quoted
from scoring.language import gettext as _

_SAMPLE, _BLOCK = 1 << 16, 1 << 20
_NUMBER = r"-?[0-9]++(?:[.,][0-9]++)*+(?:[eE]-?[0-9]++)?"
_TAG = r"[A-Za-z]{1,8}"
_QUOTED = r'"(?:[^"\t\n]|""){1,200}+"'
_CELL = rf'(?:{_NUMBER}|{_TAG}|"[^"\n]{{0,200}}+")'
#: What may follow a word in a table's row, if the word is quoted and if it is not.
_AFTER_QUOTED = rf'[,;:\t]|(?<=\S")(?:␣{_CELL})*+[^\S\n]*+$'
_AFTER_BARE = rf'(?:[,;]{_TAG})?[,;:] ?"?{_NUMBER}"?(?:[,;]{_CELL}){{0,3}}+[^\S\n]*+$'
#: Lists that hold more than the word on each line. The group is the word.
_LISTS = tuple(
    re.compile(rf"(?m)^[^\S\n]*+{entry}[^\S\n]*+$".replace("␣", r"[^\S\n]++"))
    for entry in (
        rf"({_QUOTED}(?={_AFTER_QUOTED})|\S{{1,200}}?(?={_AFTER_BARE})).*+",
        rf"(\S++)(?:␣{_TAG})?␣{_NUMBER}(?:␣(?:{_NUMBER}|{_TAG})){{0,3}}",
        rf"{_NUMBER}␣(\S++)",
        rf"(?![A-Za-z]++\s)(\S++)␣{_TAG}",
    )
)
_HEADER = re.compile(
    r'(?i)\s*+(?:"?(?:words?|tokens?|counts?|freq|frequency|pos|tag|词|词语|词频|詞|詞語|詞頻)"?'
    r"(?:[ \t,;]+|(?=\n))){2,4}\n"
)
_COMMENT = re.compile(r"# \D")
_SYLLABLE_GAP = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")
_MOST_SYLLABLES = 4


def read_vocabulary(file: File, is_vietnamese: bool, warn: Warn) -> set[str]:
    text = read_cells(file, warn)
    if header := _HEADER.match(text):
        text = "\n" * header[0].count("\n") + text[header.end() :]
    found = from_columns(text, warn)
    try:
        if not found and has_fields(file, text):
            text = _from_records(file, text, warn)
        elif not found:
            found = read_word_rows(text, warn)
    except InputError:
        if not file.choices.is_accepted:
            raise
    if is_vietnamese:
        found = found and without_joiners(found)
        text = without_joiners(text) if "_" in text else _entries_joined(text)
    text = found or _from_list(text, warn) or _unmarked(text, warn)
    words: set[str] = set()
    for block in _blocks(text):
        words.update(block.split())
    if not words:
        raise InputError(_("The file holds no words. Check that it is the right one."))
    return words


def _from_records(file: File, text: str, warn: Warn) -> str:
    try:
        return from_records(file, text, roles.SEGMENTED_GOLD, warn)
    except FieldNeeded as error:
        message = _(
            "It is not certain which of the fields {names} holds the words. "
            "Keep only that one, as “words”."
        )
        raise InputError(message.format(names=quoted_names(list(error.rows)))) from None


def _entries_joined(text: str) -> str:
    """A Vietnamese word list may have spaces inside its words. A corpus has longer lines."""
    sizes = [len(_SYLLABLE_GAP.findall(line)) for line in text[:_SAMPLE].split("\n") if line]
    is_list = sum(size >= _MOST_SYLLABLES for size in sizes) <= len(sizes) / 10
    return _SYLLABLE_GAP.sub("", text) if is_list else text


def _from_list(text: str, warn: Warn) -> str | None:
    """The words alone, if the lines also hold counts or tags."""
    sample = [line for line in text[:_SAMPLE].split("\n") if line.strip()]
    sample = list(dropwhile(_COMMENT.match, sample))
    for entry in _LISTS:
        rest = [line for line in sample if not entry.match(line)]
        fitting = len(sample) - len(rest)
        # Some entries may be a bare word; a corpus would show itself by its longer lines.
        if fitting > len(rest) and sum(len(line.split()) > 1 for line in rest) <= fitting / 10:
            example = next(filter(None, map(entry.match, sample)))
            message = _(
                "The file was read as a word list, so that “{line}” gives the word “{word}”."
            )
            warn(message.format(line=quoted(example[0].strip()), word=quoted(_word(example))))
            return entry.sub(_word, text)
    return None


def _word(entry: re.Match[str]) -> str:
    word = entry[1]
    if len(word) > 2 and word[0] == word[-1] == '"':
        return "".join(word[1:-1].replace('""', '"').split())
    return word


def _unmarked(text: str, warn: Warn) -> str:
    marking = evident_marking(text)
    if marking is None:
        return text
    warn(marks_left_out(marking.mark))
    remove = PeoplesDaily().remove if marking == Tags("/") else marking.remove
    return "".join(map(remove, _blocks(text)))


def _blocks(text: str) -> Iterator[str]:
    """The text in pieces cut at white space, so that its words are never all in memory at once."""
    start, space = 0, re.compile(r"\s|\Z")
    while start < len(text):
        found = space.search(text, start + _BLOCK)
        end = found.start() if found else len(text)
        yield text[start:end]
        start = end
