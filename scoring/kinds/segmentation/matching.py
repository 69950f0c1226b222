"""Reads a segmented file against the input whose text it should hold."""

import re
from dataclasses import dataclass, field

import numpy as np

from scoring.errors import InputError
from scoring.files import File, read_text
from scoring.files.text import encoding_doubt
from scoring.kind import Array, Warn
from scoring.kinds.segmentation import diagnosis
from scoring.kinds.segmentation.alignment import Change, changes, differing, settle
from scoring.kinds.segmentation.columns import from_columns
from scoring.kinds.segmentation.marks import evident_marking, possible_markings
from scoring.kinds.segmentation.segmented import Segmented, scan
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


@dataclass(frozen=True, eq=False)
class _Reading:
    """One way to understand a file."""

    text: Segmented
    notes: list[str]
    #: The mark that nearly all its words bear, where the input's do not.
    mark: str | None = None


def read_run(file: File, input: Segmented, warn: Warn) -> Run:
    """Validate a run. Every message rests on the run and the input alone."""
    found = match(file, read_text(file, warn), input, warn)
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


def match(file: File, text: str, input: Segmented, warn: Warn) -> Match:
    """Read a file in the format that fits the input. Refuses if it is not near."""
    try:
        reading = _read(text, input)
        is_exact = reading.text.has_text_of(input)
        found = Match(Run.complete(reading.text)) if is_exact else _tolerate(reading, input)
    except InputError as error:
        if doubt := encoding_doubt(file):
            raise InputError(f"{doubt} {error}") from None
        raise
    for note in reading.notes:
        warn(note)
    return found


def _read(text: str, input: Segmented) -> _Reading:
    most = _OVERLONG * len(input.characters) + 10_000
    plain = scan(text, most)
    if plain.has_text_of(input):
        return _Reading(plain, [])
    notes: list[str] = []
    if (words := from_columns(text, notes.append, most // 4)) is not None:
        return _Reading(scan(words, most), notes)
    if len(plain) == len(input) and len(input.characters) < len(plain.characters) <= most:
        for marking in possible_markings(text):
            if (bare := scan(marking.remove(text, input))).has_text_of(input):
                message = _(
                    "The words are marked with “{mark}”. The marks, and any tags after them, "
                    "were left out, since the text then matches the input exactly."
                )
                return _Reading(bare, [message.format(mark=quoted(marking.mark))])
    evident = evident_marking(text)
    if evident and plain.characters.count(evident.mark) > 2 * input.characters.count(evident.mark):
        return _Reading(plain, [], evident.mark)
    return _Reading(plain, [])


def _tolerate(reading: _Reading, input: Segmented) -> Match:
    text = reading.text
    if reading.mark:
        raise InputError(diagnosis.of_marks(text, input, reading.mark))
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
