"""One word a line, with any columns after it, as taggers and MeCab write."""

import re
from collections import Counter
from itertools import islice

from scoring.errors import InputError
from scoring.kinds.segmentation.columns import Pieces, Rows, assemble, filled_rows
from scoring.kinds.segmentation.syllables import as_word
from scoring.kinds.segmentation.wording import quoted
from scoring.language import gettext as _

_SAMPLE_ROWS, _SAMPLE_SIZE = 200, 1 << 16
#: With fewer lines, sentences may well be alike in length by chance.
_TELLING_ROWS = 10
#: MeCab's end of a sentence, a comment, or CaboCha's start of a phrase.
_NO_WORD = re.compile(r"EOS\s*|# [^\t=:]*+[=:][^\t]*+|\* \d+ -?\d+D[^\t]*")
_TAG = re.compile(r"[A-Za-z][A-Za-z0-9$_+:-]{0,15}")
_FEATURES = re.compile(r"[^,\s]++(?:,[^,]*+){3,}+")
_NOT_LATIN = re.compile("[\u0370-\u1dff\u2e80-\U0003ffff]")


def has_word_rows(text: str) -> bool:
    """Whether the file shows by itself that its lines are words with tags, and not sentences."""
    rows = _sample(text)
    first = _word_column(rows)
    table = [cells[first:] for _line, row in rows if len(cells := _cells(row)) > first + 1]
    if len(table) < max(2, 0.9 * len(rows)):
        return False
    tags, is_tabbed = [cells[1] for cells in table], _are_tabbed(rows)
    if is_tabbed and ("\nEOS\n" in text[:_SAMPLE_SIZE] or all(map(_FEATURES.fullmatch, tags))):
        return True
    is_grouped = rows[-1][0] - rows[0][0] + 1 in range(len(rows) + 1, 2 * len(rows) - 1)
    is_regular = max(Counter(map(len, table)).values()) >= 0.9 * len(table)
    is_repetitive = len(set(tags)) < len(tags) and (is_tabbed or len(tags) >= _TELLING_ROWS)
    if not is_regular or not (is_grouped or is_repetitive):
        return False
    if is_tabbed and 2 * len(set(tags)) <= len(tags) and all(map(str.isalpha, tags)):
        return True
    telling = sum(
        bool(_TAG.fullmatch(tag) and (tag[0].isupper() or _NOT_LATIN.search(word)))
        for word, tag, *rest in table
        if is_tabbed or "".join(rest).isascii()
    )
    return telling >= 0.7 * len(table)


def from_word_rows(text: str, most: int | None = None) -> str:
    """The words of no more than `most` rows. A blank line or EOS ends a sentence."""
    return assemble(_pieces(islice(filled_rows(text), most), _word_column(_sample(text))))


def check_word_rows(text: str) -> None:
    """Refuse a line that may hold several words, where no input would show that some were lost."""
    sample = _sample(text)
    is_tabbed, width = _are_tabbed(sample), len(_cells(sample[0][1]))
    for line, row in filled_rows(text):
        if "\t" in row or _NO_WORD.fullmatch(row):
            continue
        if len(row.split()) not in (1, 1 if is_tabbed else width):
            message = _(
                "The file seems to hold one word and its tags per line, but line {line} "
                "(“{text}”) does not have the others' columns. Mend or remove that line."
            )
            raise InputError(message.format(line=line, text=quoted(row)))


def _sample(text: str) -> list[tuple[int, str]]:
    rows = filled_rows(text[:_SAMPLE_SIZE])
    return list(islice((each for each in rows if not _NO_WORD.fullmatch(each[1])), _SAMPLE_ROWS))


def _are_tabbed(rows: list[tuple[int, str]]) -> bool:
    return 2 * sum("\t" in row for _line, row in rows) > len(rows)


def _cells(row: str) -> list[str]:
    return row.rstrip().split("\t" if "\t" in row else None, 20)


def _word_column(rows: list[tuple[int, str]]) -> int:
    """The second, if the first numbers each sentence's words."""
    table = [_cells(row) for _line, row in rows]
    return int(all(len(cells) > 2 and cells[0].isdecimal() for cells in table))


def _pieces(rows: Rows, column: int) -> Pieces:
    for line, row in rows:
        if not _NO_WORD.fullmatch(row):
            yield line, " " + as_word("".join(_cells(row)[column : column + 1]))
        elif not row.startswith("EOS"):
            yield line, ""
