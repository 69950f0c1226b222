"""Reads a participant's summaries, knowing only the public input."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.files import File, roles
from scoring.files.decoder_tokens import warn_of_decoder_tokens
from scoring.files.entries import read_entries
from scoring.files.pairing import Misfit, pair
from scoring.files.records_fields import quoted
from scoring.kind import Warn
from scoring.kinds.summarization import sentences
from scoring.kinds.summarization.options import RougeOptions
from scoring.kinds.summarization.tokens import has_tokens
from scoring.language import gettext as _
from scoring.language import gettext_noop

#: One summary for each document, in the order of the input.
Run = Sequence[str]

MISFIT = Misfit(
    lines=gettext_noop(
        "Lines in the file: {found}. Documents in the test set: {count}. Plain text needs one "
        "line for each document, in the order of the input, and no title. Mark sentence "
        "breaks with <n>, or use JSON Lines with “id” and “text”."
    ),
    records=gettext_noop(
        "Texts in the file: {found}. Documents in the test set: {count}. "
        "Give one text for each document, with its “id” or in the order of the input."
    ),
    ids=gettext_noop("Give one text for each id of the test set's input."),
)

_SAMPLE_TEXTS = 200
_SAMPLE_CHARACTERS = 2000
#: Rules find a second sentence in a few single ones, so a few are no reason to warn.
_DOUBTFUL_SHARE = 0.2


@dataclass(frozen=True)
class Input:
    """What a run is checked against."""

    ids: Sequence[str]
    options: RougeOptions


def read_run(file: File, input: Input, warn: Warn) -> Run:
    entries = read_entries(file, roles.RUN, warn, input.ids)
    places = pair(entries, input.ids, MISFIT)
    texts = [entries.texts[at] for at in places]
    if any(len(each) > 1 for each in texts):
        warn(_("Where a summary is a list of strings, they were read as its sentences."))
    run = [sentences.unmark("\n".join(each)) for each in texts]
    tokenizer = input.options.tokenizer
    empty = [id for id, text in zip(input.ids, run, strict=True) if not has_tokens(text, tokenizer)]
    if empty:
        message = _(
            "{place} has a summary with no words. Such summaries score 0 and count in the mean. "
            "Their ids ({count}): {ids}."
        )
        place = entries.records.place(places[input.ids.index(empty[0])])
        warn(message.format(place=place, count=len(empty), ids=quoted(empty)))
    warn_of_decoder_tokens(run, warn)
    check_breaks(run, input.options, warn)
    return run


def check_breaks(texts: Sequence[str], options: RougeOptions, warn: Warn) -> None:
    """Warn of sentence breaks that seem to have been lost or escaped on the way."""
    sample = [
        text[:_SAMPLE_CHARACTERS].strip() for text in texts[:: len(texts) // _SAMPLE_TEXTS + 1]
    ]
    unbroken = [text for text in sample if "\n" not in text]
    enough = _DOUBTFUL_SHARE * len(sample)
    if sum("\\n" in text for text in unbroken) >= enough:
        warn(
            _(
                "Many texts hold a backslash followed by n, which was read as it stands and "
                "spoils the next word. If it means a sentence break, write <n> instead."
            )
        )
    elif options.sentences == "newline" and sum(map(_has_sentences, unbroken)) >= enough:
        warn(
            _(
                "Many texts have several sentences and no sentence breaks, so ROUGE-Lsum is "
                "understated. Put a line break or <n> between sentences."
            )
        )


def _has_sentences(text: str) -> bool:
    return len(sentences.lines(sentences.break_by_rule(text))) > 1
