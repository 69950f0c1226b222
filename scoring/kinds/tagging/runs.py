"""Reads a participant's tags, knowing only the public input."""

from dataclasses import dataclass
from operator import eq

import numpy as np

from scoring.errors import InputError
from scoring.files import File
from scoring.files.records_fields import quoted
from scoring.kind import Warn
from scoring.kinds.tagging import roles
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.reading import aligned, read
from scoring.kinds.tagging.sentences import Sentences, Tags
from scoring.kinds.tagging.spans import Spans, marks_spans, spans_of, warn_of_transitions
from scoring.language import gettext as _

_SAMPLED = 1000


@dataclass(frozen=True, eq=False)
class Input:
    """What a run is checked against."""

    sentences: Sentences
    options: TaggingOptions


@dataclass(frozen=True, eq=False)
class Run:
    """A tag for each token of the input, and the entities that they mark."""

    tags: Tags
    spans: Spans


def read_run(file: File, input: Input, warn: Warn) -> Run:
    options = input.options
    found = read(file, roles.RUN, options, warn, input.sentences)
    found = aligned(found, input.sentences, warn)
    refuse_tokens(found, input.sentences)
    spans = spans_of(found, options)
    warn_of_transitions(found, spans, options, warn)
    if options.prefixes == "none":
        _check_plain(found, warn)
    elif not len(spans):
        warn(_("The run marks no entities. Check that it is the right file."))
    elif spans.is_closed != (options.prefixes == "bioes"):
        warn(
            _(
                "One of the run and the test set marks the ends of entities, as BIOES does, and "
                "the other does not. That lowers token accuracy, and no other score."
            )
        )
    _warn_of_types(found, spans, options, warn)
    return Run(found.tags, spans)


def refuse_tokens(found: Sentences, input: Sentences) -> None:
    """Refuse a file whose tags are the input's tokens."""
    if found.tokens or not input.tokens:
        return
    words = [each.decode() for each in input.tokens.split(b"\n", _SAMPLED)[:-1]]
    if 10 * sum(map(eq, found.tags.written(slice(_SAMPLED)), words)) > 9 * len(words):
        raise InputError(_("The file holds the tokens and no tags. Put a tag after each token."))


def _check_plain(found: Sentences, warn: Warn) -> None:
    names = found.tags.names
    if list(names) == ["_"]:
        raise InputError(_("Every tag is “_”. Fill in the tags, or name the field that has them."))
    if all(map(str.isdecimal, names)):
        warn(_("The tags are numbers. If the task's tags have names, give those."))
    if len(names) > 1 and marks_spans(names) and any(len(name) > 1 for name in names):
        warn(_("The tags have prefixes such as B-, but this task compares whole tags."))


def _warn_of_types(found: Sentences, spans: Spans, options: TaggingOptions, warn: Warn) -> None:
    known = options.types.split()
    if known and (unknown := set(spans.types.names).difference(known)):
        is_unknown = np.array([name in unknown for name in spans.types.names])
        message = _(
            "{place} has a type that the task does not list. Such types: {names}. "
            "The task lists {known}. Types must match letter for letter."
        )
        first = spans.starts[is_unknown[spans.types.codes].argmax()]
        names = quoted(sorted(unknown))
        warn(message.format(place=found.place(first), names=names, known=quoted(known, 20)))
