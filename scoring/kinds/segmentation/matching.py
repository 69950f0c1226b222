"""Reads a segmented file against the input whose text it should hold."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from scoring.errors import FieldNeeded, InputError
from scoring.files import File, roles
from scoring.files.roles import Role
from scoring.files.text import encoding_doubt
from scoring.kind import Array, Warn
from scoring.kinds.segmentation import diagnosis
from scoring.kinds.segmentation.alignment import Change, changes, differing, settle
from scoring.kinds.segmentation.columns import from_columns
from scoring.kinds.segmentation.marks import Separator, evident_marking, possible_markings
from scoring.kinds.segmentation.records import from_records, has_columns, is_records, read_cells
from scoring.kinds.segmentation.segmented import Segmented, scan
from scoring.kinds.segmentation.syllables import is_vietnamese, joined, underscores_join
from scoring.kinds.segmentation.word_rows import from_word_rows, has_word_rows
from scoring.kinds.segmentation.wording import listed, quoted
from scoring.language import gettext as _

_TOLERATED_SHARE, _TOLERATED_ANYWAY = 0.01, 3
_PLACEHOLDER = re.compile(r"\[UNK\]|<unk>", re.IGNORECASE)
#: A file this many times as long as the input is not read to its end. Long tags stay below it.
_OVERLONG = 20


@dataclass(frozen=True, eq=False)
class Run:
    """A segmentation, and for each sentence how many characters of the input it leaves out."""

    text: Segmented
    omitted: Array

    @classmethod
    def complete(cls, text: Segmented) -> "Run":
        return cls(text, np.zeros(len(text), np.intp))


@dataclass(frozen=True, eq=False)
class Match:
    """A file that is near enough to the input."""

    run: Run
    #: How many characters are changed, and the first change in each sentence that has one.
    changed: int = 0
    first_changes: dict[int, Change] = field(default_factory=dict)


def read_run(file: File, input: Segmented, warn: Warn) -> Run:
    """Validate a run. Every message rests on the run and the input alone."""
    found = match(file, read_cells(file, warn), input, roles.SEGMENTED_RUN, warn)
    text = found.run.text
    if found.changed:
        index, change = next(iter(found.first_changes.items()))
        message = _(
            "The text is not quite the input's (characters changed, added or left out: {count}; "
            "lines: {lines}). Line {line} has “{found}” where the input has “{expected}”. "
            "Words that touch a change are wrong, and each character left out counts as one "
            "wrong word."
        )
        warn(
            message.format(
                count=found.changed,
                lines=listed(text.lines[list(found.first_changes)].tolist()),
                line=text.lines[index],
                found=quoted(text.sentence(index), change.copy_start),
                expected=quoted(input.sentence(index), change.start),
            )
        )
    if text.is_unsegmented:
        warn(
            _(
                "The file holds almost no word breaks. Check that it is your system's output, "
                "with spaces between words, and not the input."
            )
        )
    return found.run


def match(file: File, text: str, input: Segmented, role: Role, warn: Warn) -> Match:
    """Read a file's text in the format that fits the input. Refuses if it is not near."""
    plain = scan(text, _most(input))
    if plain.has_text_of(input):
        return Match(Run.complete(plain))
    try:
        return _in_any_format(file, text, input, role, warn)
    except FieldNeeded:
        raise
    except InputError as error:
        if doubt := encoding_doubt(file):
            raise InputError(str(doubt) + " " + str(error)) from None
        raise


def _most(input: Segmented) -> int:
    return _OVERLONG * len(input.characters) + 10_000


def _in_any_format(file: File, text: str, input: Segmented, role: Role, warn: Warn) -> Match:
    """What is near the input as it stands is text, whatever else it looks like."""
    most_rows = _most(input) // 4
    if (words := from_columns(text, warn, most_rows)) is not None:
        return _fit_rows(words, input, warn)
    try:
        return _fit(text, input, warn)
    except InputError:
        if not is_records(file, text):
            words = from_word_rows(text, most_rows)
            if has_word_rows(text) or _spell(words, input):
                return _fit_rows(words, input, warn)
            if not has_columns(file, text):
                raise
    return _fit(from_records(file, text, role, warn), input, warn)


def _spell(words: str, input: Segmented) -> bool:
    """Whether they are the input's text. Lines that were only split or joined are not words."""
    found = scan(joined(words, input), _most(input))
    is_divided = found.has_text_of(input) or found.word_count > 2 * len(input)
    return is_divided and found.characters == input.characters


def _fit_rows(words: str, input: Segmented, warn: Warn) -> Match:
    try:
        return _fit(words, input, warn)
    except InputError as error:
        if len(scan(words, _most(input))) == len(input):
            raise
        advice = _("Where each line is a word or a character, a blank line ends each sentence.")
        raise InputError(str(error) + " " + advice) from None


def _fit(text: str, input: Segmented, warn: Warn) -> Match:
    """Match a text that has a sentence a line, with or without marks."""
    plain = scan(text, _most(input))
    if plain.has_text_of(input):
        return Match(Run.complete(plain))
    is_in_reach = len(plain) == len(input) and len(plain.characters) <= _most(input)
    if is_in_reach and len(input.characters) < len(plain.characters):
        for words, note in _unmarked(text, input):
            if (bare := scan(words)).has_text_of(input):
                if note:
                    warn(note)
                return Match(Run.complete(bare))
    has_joiners = is_vietnamese(input.characters)
    mark = evident.mark if (evident := evident_marking(text)) else ""
    is_foreign = mark and plain.characters.count(mark) > 2 * input.characters.count(mark)
    if is_foreign and not (has_joiners and mark == "_"):
        raise InputError(diagnosis.of_marks(plain, input, mark))
    # An input may hold the gold's own underscores, which a changed text cannot be lined up with.
    if has_joiners and plain.characters.count("_") > 2 * input.characters.count("_"):
        try:
            return _tolerate(scan(joined(text, input), _most(input)), input)
        except InputError:
            with suppress(InputError):  # A few underscores may stand for other characters.
                return _tolerate(plain, input)
            raise
    return _tolerate(plain, input)


def _unmarked(text: str, input: Segmented) -> Iterator[tuple[str, str | None]]:
    """The text without each marking that it may bear, and what to say if that is the one."""
    has_joiners, is_usual = underscores_join(text, input), is_vietnamese(input.characters)
    if has_joiners:
        note = _("“_” was read as joining the parts of one word, and spaces as word breaks.")
        yield joined(text, input), None if is_usual else note
    note = _(
        "The words are marked with “{mark}”. The marks, and any tags after them, "
        "were left out, since the text then matches the input exactly."
    )
    for marking in possible_markings(text):
        if not (has_joiners and marking == Separator("_")):
            words = marking.remove(text, input)
            yield (
                joined(words, input) if is_usual else words,
                note.format(mark=quoted(marking.mark)),
            )


def _tolerate(text: Segmented, input: Segmented) -> Match:
    if len(text) != len(input):
        raise InputError(diagnosis.of_lines(text, input))
    allowed = max(_TOLERATED_ANYWAY, int(_TOLERATED_SHARE * len(input.characters)))
    run, changed = Run.complete(text), 0
    first_changes: dict[int, Change] = {}
    for index, source, copy in differing(input, text):
        found, provisional = [], changed
        for change in changes(source, copy):
            found.append(change)
            provisional += _size(change, copy)
            # Settling joins changes, which lowers their size, but never by this much.
            if provisional > 10 * allowed:
                raise InputError(diagnosis.of_text(text, input, allowed))
        for change in settle(found, source, copy):
            first_changes.setdefault(index, change)
            changed += _size(change, copy)
            lost = (change.end - change.start) - (change.copy_end - change.copy_start)
            run.omitted[index] += max(0, lost)
        if changed > allowed:
            raise InputError(diagnosis.of_text(text, input, allowed))
    return Match(run, changed, first_changes)


def _size(change: Change, copy: str) -> int:
    """How many characters a change affects. A placeholder such as [UNK] is one character."""
    written = _PLACEHOLDER.sub("?", copy[change.copy_start : change.copy_end])
    return max(change.end - change.start, len(written))
