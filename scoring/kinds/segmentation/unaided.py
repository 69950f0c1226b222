"""Reads an organizer's file that has no text to be checked against, by what it shows itself."""

from scoring.errors import FieldNeeded, InputError
from scoring.files import File, roles
from scoring.kind import Warn
from scoring.kinds.segmentation.columns import from_columns
from scoring.kinds.segmentation.marks import evident_marking, tags_throughout
from scoring.kinds.segmentation.records import from_records, has_columns, is_records, read_cells
from scoring.kinds.segmentation.segmented import scan
from scoring.kinds.segmentation.syllables import is_vietnamese
from scoring.kinds.segmentation.word_rows import check_word_rows, from_word_rows, has_word_rows
from scoring.kinds.segmentation.wording import marks_left_out, quoted
from scoring.language import gettext as _


def read_gold(file: File, warn: Warn) -> str:
    """Segmented text, in which the syllables of a Vietnamese word are still joined by `_`."""
    text = read_cells(file, warn)
    if (words := from_columns(text, warn)) is not None:
        return words
    try:
        return _unmarked(_laid_out(file, text, warn), warn)
    except InputError:
        if file.choices.is_accepted:
            return text
        raise


def read_input(file: File, gold: str, warn: Warn) -> str:
    """The input's sentences. What the gold's file spells just as it stands is text."""
    text = read_cells(file, warn)
    if not is_records(file, text):
        return text
    notes: list[str] = []
    is_spelt = scan(gold).has_text_of(scan(text))
    if is_spelt and file.choices.is_accepted and not file.choices.text:
        return text
    try:
        sentences = from_records(file, text, roles.UNSEGMENTED, notes.append)
    except InputError as error:
        if file.choices.is_accepted or (is_spelt and not isinstance(error, FieldNeeded)):
            return text
        raise
    if is_spelt and "text" not in file.found:
        return text
    for note in notes:
        warn(note)
    return sentences


def read_word_rows(text: str, warn: Warn) -> str | None:
    if not has_word_rows(text):
        return None
    check_word_rows(text)
    warn(_("The file was read as one word per line. The other columns were left out."))
    return from_word_rows(text)


def _laid_out(file: File, text: str, warn: Warn) -> str:
    if not is_records(file, text):
        if (words := read_word_rows(text, warn)) is not None:
            return words
        if not has_columns(file, text):
            return text
    advice = _("If it is segmented text as it stands, give the unsegmented input too.")
    try:
        return from_records(file, text, roles.SEGMENTED_GOLD, warn)
    except FieldNeeded as error:
        raise FieldNeeded(f"{error} {advice}", error.role, error.rows) from None
    except InputError as error:
        raise InputError(f"{error} {advice}") from None


def _unmarked(text: str, warn: Warn) -> str:
    if tags := tags_throughout(text):
        warn(marks_left_out(tags.mark))
        return tags.remove(text)
    marking = evident_marking(text)
    if marking is None or (marking.mark == "_" and is_vietnamese(text)):
        return text
    message = _(
        "The words seem to be marked with “{mark}”. Separate them by spaces alone, or "
        "give the unsegmented input too, so that marks can be told from text."
    )
    raise InputError(message.format(mark=quoted(marking.mark)))
