"""Checks an organizer's files against each other and writes them in one clean form."""

from itertools import islice

from scoring.errors import FieldNeeded, InputError
from scoring.files import File, roles
from scoring.kind import Dataset, Warn
from scoring.kinds.segmentation.matching import Match, match
from scoring.kinds.segmentation.records import read_cells
from scoring.kinds.segmentation.segmented import Segmented, scan
from scoring.kinds.segmentation.syllables import is_vietnamese, without_joiners
from scoring.kinds.segmentation.unaided import read_gold, read_input
from scoring.kinds.segmentation.vocabulary import read_vocabulary
from scoring.kinds.segmentation.wording import quoted
from scoring.language import gettext as _
from scoring.scorer import about, naming

_LISTED_DIFFERENCES = 20
#: With fewer words of gold than this, a high OOV rate says nothing about the training file.
_TELLING_WORDS = 100


def clean(gold: File, input: File | None, training: File | None, warn: Warn) -> Dataset:
    """The input with no spaces but between syllables, the gold, and the sorted vocabulary."""
    if input is None:
        answers, text = _read_alone(gold, about(gold, warn))
    else:
        answers, text = _read_together(gold, input, warn)
    if answers.is_unsegmented:
        about(gold, warn)(
            _("The gold holds almost no word breaks. Check that it is the segmented file.")
        )
    words = [] if training is None else _read_training(training, answers, about(training, warn))
    vocabulary = "".join(f"{word}\n" for word in words).encode()
    input_text = text.encode(spaced=_is_in_syllables(text, answers))
    return Dataset(input_text, answers.encode(spaced=True), vocabulary)


def _is_in_syllables(input: Segmented, gold: Segmented) -> bool:
    """Whether the input's spaces belong to its spelling, and so give nothing away."""
    return is_vietnamese(input.characters) and input.word_count > gold.word_count


def _read_alone(gold: File, warn: Warn) -> tuple[Segmented, Segmented]:
    with naming(gold):
        text = read_gold(gold, warn)
        if is_vietnamese(text):
            return _filled(scan(without_joiners(text))), scan(without_joiners(text, " "))
        answers = _filled(scan(text))
        return answers, answers


def _filled(text: Segmented) -> Segmented:
    if not len(text):
        raise InputError(_("The file holds no words. Check that it is the right one."))
    return text


def _read_together(gold: File, input: File, warn: Warn) -> tuple[Segmented, Segmented]:
    with naming(gold):
        answers = read_cells(gold, about(gold, warn))
    with naming(input):
        text = _filled(scan(read_input(input, answers, about(input, warn))))
    try:
        found = match(gold, answers, text, roles.SEGMENTED_GOLD, about(gold, warn))
    except FieldNeeded:
        with naming(gold):
            raise
    except InputError as error:
        message = _("The gold “{gold}” does not hold the text of the input “{input}”. {reason}")
        raise InputError(message.format(gold=gold.name, input=input.name, reason=error)) from None
    _check_roles(found.run.text, text, input, warn)
    _list_differences(found, text, warn)
    return found.run.text, text


def _check_roles(gold: Segmented, input: Segmented, file: File, warn: Warn) -> None:
    breaks, gold_breaks = (each.word_count - len(each) for each in (input, gold))
    if gold.is_unsegmented and not input.is_unsegmented:
        with naming(file):
            raise InputError(_("The input is segmented and the gold is not. Swap the two files."))
    if breaks > gold_breaks / 2 and not _is_in_syllables(input, gold):
        about(file, warn)(
            _(
                "The input already holds many word breaks, which may give the gold away. "
                "Give participants the unsegmented text."
            )
        )


def _list_differences(found: Match, input: Segmented, warn: Warn) -> None:
    if not found.changed:
        return
    summary = _(
        "The input and the gold differ slightly (characters: {count}; lines: {lines}). "
        "Runs are checked against the input, and the words that touch a difference count as wrong."
    )
    warn(summary.format(count=found.changed, lines=len(found.first_changes)))
    gold = found.run.text
    for index, change in islice(found.first_changes.items(), _LISTED_DIFFERENCES):
        warn(
            _("Line {line} of the gold has “{found}” where the input has “{expected}”.").format(
                line=gold.lines[index],
                found=quoted(gold.sentence(index), change.copy_start),
                expected=quoted(input.sentence(index), change.start),
            )
        )


def _read_training(training: File, gold: Segmented, warn: Warn) -> list[str]:
    with naming(training):
        words = read_vocabulary(training, is_vietnamese(gold.characters), warn)
    unknown = sum(word not in words for word in gold.each_word()) / gold.word_count
    if unknown > 0.5 and gold.word_count >= _TELLING_WORDS:
        message = _(
            "Most of the gold's words ({share:.0%}) are not in this file. Check that it is a "
            "segmented corpus or a word list, and that it belongs to this corpus."
        )
        warn(message.format(share=unknown))
    return sorted(words)
