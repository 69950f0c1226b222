"""Reads a participant's translations, knowing only the public input."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.files import File
from scoring.files.decoder_tokens import warn_of_decoder_tokens
from scoring.files.pairing import pair
from scoring.files.records_fields import quoted
from scoring.kind import Warn
from scoring.kinds.translation.segments import MISFIT, RUN, read_segments, tidy
from scoring.language import gettext as _

#: One translation for each segment, in the order of the input.
Run = Sequence[str]

#: sacreBLEU warns at this many tokenized full stops. A small test set needs fewer.
_TOKENIZED = 100


@dataclass(frozen=True)
class Input:
    """What a run is checked against."""

    ids: Sequence[str]
    tokenizer: str


def read_run(file: File, input: Input, warn: Warn) -> Run:
    entries = read_segments(file, RUN, warn, input.ids)
    places = pair(entries, input.ids, MISFIT)
    for at in places:
        if len(entries.texts[at]) > 1:
            message = _("{place} has a list of texts. Give one translation, as a string.")
            raise InputError(message.format(place=entries.records.place(at)))
    run = [tidy(entries.texts[at][0]) for at in places]
    if empty := [id for id, text in zip(input.ids, run, strict=True) if not text]:
        message = _(
            "{place} has an empty translation. Such segments match nothing and lower the scores. "
            "Their ids ({count}): {ids}."
        )
        place = entries.records.place(places[run.index("")])
        warn(message.format(place=place, count=len(empty), ids=quoted(empty)))
    warn_of_tokens(run, input.tokenizer, warn)
    return run


def warn_of_tokens(texts: Sequence[str], tokenizer: str, warn: Warn) -> None:
    """Warn of texts that have not been detokenized."""
    warn_of_decoder_tokens(texts, warn)
    count = sum(text.endswith(" .") for text in texts)
    if tokenizer != "none" and (count >= _TOKENIZED or 2 * count > len(texts)):
        message = _(
            "Many segments ({count}) end in a space and a full stop, so the text seems to be "
            "tokenized. It was scored as it stands. Detokenize it, or its BLEU will not be "
            "comparable with others."
        )
        warn(message.format(count=count))
