"""Checks an organizer's files against each other and writes them in one clean form."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from scoring.errors import InputError
from scoring.files import File
from scoring.files.file import Choices
from scoring.files.records_fields import fold, quoted
from scoring.kind import Dataset, Warn
from scoring.kinds.tagging import lexicon, roles
from scoring.kinds.tagging.options import TaggingOptions
from scoring.kinds.tagging.reading import aligned, read
from scoring.kinds.tagging.runs import refuse_tokens
from scoring.kinds.tagging.sentences import Sentences
from scoring.kinds.tagging.spans import Spans, marks_spans, spans_of, warn_of_transitions
from scoring.language import gettext as _
from scoring.scorer import about, naming

_LISTED_TYPES, _SAMPLED = 200, 1000
#: With fewer tokens than this, that most tags differ says nothing.
_TELLING_TOKENS = 30


def clean(
    gold: File, input: File | None, training: File | None, options: TaggingOptions, warn: Warn
) -> Dataset:
    """The tokens, a line of tags for each sentence, and the training data's entities."""
    with naming(gold):
        answers = read(gold, roles.GOLD, options, about(gold, warn))
    with suppress(ValueError):  # Runs in CoNLL-U have their tags where the gold has.
        options = _with(options, column=fold(gold.choices.text))
    if input is not None:
        with naming(input):
            answers = _with_input(answers, input, gold.choices.text, options, about(input, warn))
    with naming(gold):
        options = _resolved(answers, options, about(gold, warn))
        spans = _entities(answers, options, about(gold, warn))
    with naming(input or gold):
        _refuse_tags_in_tokens(answers)
    known: dict[str, str] = {}
    if not answers.tokens:
        about(gold, warn)(
            _("There are no tokens, and so no baseline, topline or OOV recall. Give the input.")
        )
    elif training is not None:
        with naming(training):
            file = training.choosing(usual=gold.choices.text)
            known, types = _read_training(file, spans, options, about(training, warn))
        if not options.types and len(types) <= _LISTED_TYPES and all(map(_is_word, types)):
            options = _with(options, types=" ".join(types))
    tags = "".join("\t".join(each) + "\n" for each in answers.cut(answers.tags.written()))
    return Dataset(answers.encode_input(), tags.encode(), lexicon.encode(known), dict(options))


def _with(options: TaggingOptions, **changes: Any) -> TaggingOptions:
    return TaggingOptions(**dict(options) | changes)


def _is_word(text: str) -> bool:
    return text.split() == [text]


def _with_input(
    gold: Sentences, file: File, field: str, options: TaggingOptions, warn: Warn
) -> Sentences:
    """The gold's tags on the input's tokens, in the input's order."""
    given = read(file, roles.TOKENS, options, warn, gold)
    if gold.ids is None and len(given) == len(gold):
        gold = replace(gold, ids=given.ids)
    text = aligned(given, gold, warn)
    if _holds_tags(file, field, gold, options):
        raise InputError(
            _(
                "The input holds the gold's tags, or the gold holds only tokens. Check both "
                "files. Without an input, one that has only the tokens is made from the gold."
            )
        )
    refuse_tokens(gold, text)
    gold = replace(gold, tokens=text.tokens)
    if not given.ids or not text.ids or given.ids == text.ids:
        return gold
    places = {each: at for at, each in enumerate(text.ids)}
    return gold.only([places[each] for each in given.ids])


def _refuse_tags_in_tokens(gold: Sentences) -> None:
    words = gold.tokens.split(b"\n", _SAMPLED)[:-1]
    pairs = zip(words, gold.tags.written(slice(_SAMPLED)), strict=False)
    shown = sum(tag in _parts(word.decode(), len(tag)) for word, tag in pairs)
    if 10 * shown > 9 * len(words):
        raise InputError(
            _(
                "The tokens hold their tags, and participants can download the tokens. "
                "Put each token alone in the first column, and its tag in the last."
            )
        )


def _parts(word: str, size: int) -> list[str]:
    """Its first and its last so many characters, where a mark sets them off."""
    ends = (word[:size], word[size : size + 1]), (word[-size:], word[-size - 1 : -size])
    return [part for part, mark in ends if not mark.isalnum()]


def _holds_tags(file: File, field: str, gold: Sentences, options: TaggingOptions) -> bool:
    copy = File(
        file.name,
        file.data,
        choices=Choices(usual=field, encoding=file.choices.encoding, is_accepted=True),
    )
    with suppress(InputError):
        unheard: list[str] = []
        found = aligned(read(copy, roles.GOLD, options, unheard.append, gold), gold, unheard.append)
        return found.tags.written() == gold.tags.written()
    return False


def _resolved(gold: Sentences, options: TaggingOptions, warn: Warn) -> TaggingOptions:
    if options.prefixes != "auto":
        return options
    names = gold.tags.names
    if marks_spans(names):
        is_closed = spans_of(gold, _with(options, prefixes="bio")).is_closed
        return _with(options, prefixes="bioes" if is_closed else "bio")
    if all(name.lstrip("-").isdecimal() for name in names):
        message = _(
            "The tags are numbers, such as {tags}. Give their names, such as B-PER. "
            "To score each token by itself, set the option prefixes to “none”."
        )
        raise InputError(message.format(tags=quoted(names)))
    if list(names) == ["_"] or (2 * len(names) > gold.size >= _TELLING_TOKENS):
        message = _(
            "What was read as tags does not seem to be tags: {tags}. Check that this is the gold, "
            "and name the field that has them. If they are, set the option prefixes to “none”."
        )
        raise InputError(message.format(tags=quoted(names)))
    if "O" in names and 2 * (gold.tags.codes == names.index("O")).sum() > gold.size:
        message = _(
            "The tags, such as {tags}, have no prefixes, so each token is scored by itself. "
            "To score entities, write B- and I- before their types."
        )
        warn(message.format(tags=quoted(names)))
    return _with(options, prefixes="none")


def _entities(sentences: Sentences, options: TaggingOptions, warn: Warn) -> Spans:
    spans = spans_of(sentences, options)
    if not len(spans) and len(spans.invalid):
        raise InputError(
            _("No entity begins with B-, as strict rules demand. Set the scheme to “conlleval”.")
        )
    if not len(spans):
        raise InputError(_("The file marks no entities. Check that it is the right one."))
    warn_of_transitions(sentences, spans, options, warn)
    return spans


def _read_training(
    file: File, gold: Spans, options: TaggingOptions, warn: Warn
) -> tuple[dict[str, str], list[str]]:
    """Its entities, and their types."""
    found = read(file, roles.GOLD, options, warn)
    if not found.tokens:
        raise InputError(_("Training data needs both tokens and tags. Give a file with both."))
    spans = _entities(found, options, warn)
    if unseen := sorted(set(gold.types.names) - set(spans.types.names)):
        message = _("Types of the gold that this file lacks ({count}): {names}.")
        warn(message.format(count=len(unseen), names=quoted(unseen)))
    return lexicon.lexicon_of(spans, found.words()), sorted(spans.types.names)
