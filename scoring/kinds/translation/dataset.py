"""Reads and checks an organizer's sources and references.

The clean input is one source a line. With ids of its own, or no sources, it is JSON Lines.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.files import File
from scoring.files.records_fields import quoted
from scoring.kind import Dataset, Warn
from scoring.kinds.translation import tokens
from scoring.kinds.translation.counting import References
from scoring.kinds.translation.options import TranslationOptions
from scoring.kinds.translation.runs import warn_of_tokens
from scoring.kinds.translation.segments import MISFIT, read_segments, tidy
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.scorer import about, naming
from scoring.texts import stored
from scoring.texts.parallel import Column, Parallel, are_copies, numbers, warn_of_empty_sources

MAX_REFERENCES = 50

_RECORD = b'{"id": '


@dataclass(frozen=True, eq=False)
class Gold:
    """A test set, ready to score runs."""

    ids: Sequence[str]
    sources: Sequence[str] | None
    references: Sequence[Sequence[str]]
    tokenizer: str
    prepared: References

    def first_references(self) -> list[str]:
        """Each segment's first that is not blank."""
        return [next(filter(None, texts), "") for texts in self.references]


def clean(
    golds: Sequence[File], input: File | None, options: TranslationOptions, warn: Warn
) -> Dataset:
    files = Parallel(golds, input, read_segments, MISFIT, warn)
    ids, columns = files.ids, files.references(tidy)
    segments = zip(*(column.texts for column in columns), strict=True)
    references = [[text for texts in each for text in texts] for each in segments]
    _check(columns, references)
    options = _resolve(options, references, warn)
    for column in columns:
        _remark(column, ids, options.tokenizer, about(column.file, warn))
    given = files.sources(tidy)
    sources = None if given is None else _sources(given, references, ids, warn)
    gold = stored.dump_field(ids, "references", references)
    return Dataset(_dump_input(ids, sources), gold, options=options.model_dump())


def load_ids(input: bytes) -> list[str]:
    return stored.load_ids(input) if input.startswith(_RECORD) else numbers(input.count(b"\n"))


def has_sources(input: bytes) -> bool:
    return not input.startswith(_RECORD) or stored.has_sources(input)


def load_gold(dataset: Dataset) -> Gold:
    records, tokenizer = stored.load(dataset.gold), dataset.options["tokenizer"]
    ids, references = ([each[name] for each in records] for name in ("id", "references"))
    sources = _load_sources(dataset.input, len(ids))
    return Gold(ids, sources, references, tokenizer, References(references, tokenizer))


def preview(dataset: Dataset, count: int) -> list[dict[str, str]]:
    sources = _load_sources(dataset.input, count)
    return [
        {
            gettext_noop("Id"): record["id"],
            gettext_noop("Input"): sources[at] if sources else "",
            gettext_noop("Gold"): text,
        }
        for at, record in enumerate(stored.load(dataset.gold, count))
        for text in record["references"][:count]
    ]


def _dump_input(ids: Sequence[str], sources: Sequence[str] | None) -> bytes:
    if sources and ids == numbers(len(ids)) and not sources[0].encode().startswith(_RECORD):
        return "".join(f"{text}\n" for text in sources).encode()
    return stored.dump_field(ids, "text", sources)


def _load_sources(input: bytes, count: int) -> list[str] | None:
    if not input.startswith(_RECORD):
        return [line.decode() for line in input.split(b"\n", count)[:count]]
    return [each["text"] for each in stored.load(input, count)] if has_sources(input) else None


def _check(columns: Sequence[Column], references: list[list[str]]) -> None:
    with naming(columns[0].file):
        if not any(map(any, references)):
            raise InputError(_("The file holds no texts. Check that it is the right one."))
        for at, texts in enumerate(references):
            if len(texts) > MAX_REFERENCES:
                message = _(
                    "{place} has over {limit} references. Give each reference as one string, "
                    "and each segment an id of its own."
                )
                raise InputError(message.format(place=columns[0].place(at), limit=MAX_REFERENCES))


def _resolve(
    options: TranslationOptions, references: list[list[str]], warn: Warn
) -> TranslationOptions:
    text = "".join(text for texts in references for text in texts)
    tokenizer = options.tokenizer
    if tokenizer == "auto":
        tokenizer = "zh" if tokens.is_chinese(text) else "13a"
    if tokenizer in ("13a", "intl") and tokens.is_unspaced(text):
        message = _(
            "The references put no spaces between words, so with the “{tokenizer}” tokenizer BLEU "
            "means little. Set the option tokenizer to “{better}”."
        )
        warn(
            message.format(tokenizer=tokenizer, better="zh" if tokens.is_chinese(text) else "char")
        )
    counts = set(map(len, references))
    nrefs = counts.pop() if len(counts) == 1 else "var"
    if options.nrefs not in (None, nrefs):
        warn(_("The option nrefs is ignored: references are counted in the gold. Remove it."))
    return options.model_copy(update={"tokenizer": tokenizer, "nrefs": nrefs})


def _remark(column: Column, ids: Sequence[str], tokenizer: str, warn: Warn) -> None:
    if not column.entries.has_several and any(len(texts) > 1 for texts in column.texts):
        warn(_("Each list of strings was read as several references."))
    if empty := [at for at, texts in enumerate(column.texts) if not all(texts)]:
        message = _(
            "{place} has an empty reference. As in sacreBLEU, it counts as a reference of no "
            "words. Ids of empty references ({count}): {ids}."
        )
        named = quoted([ids[at] for at in empty])
        warn(message.format(place=column.place(empty[0]), count=len(empty), ids=named))
    warn_of_tokens([text for texts in column.texts for text in texts], tokenizer, warn)


def _sources(
    column: Column, references: list[list[str]], ids: Sequence[str], warn: Warn
) -> list[str]:
    sources = [" ".join(texts) for texts in column.texts]
    with naming(column.file):
        if are_copies(sources, references):
            raise InputError(
                _(
                    "The sources are the same as the references, and participants can download "
                    "the sources. Give the text to be translated, or no input at all."
                )
            )
        if 2 * sum(map(_holds_any, sources, references)) > len(sources):
            raise InputError(
                _(
                    "The sources hold their references, and participants can download the "
                    "sources. Give only the text to be translated."
                )
            )
    warn_of_empty_sources(column, sources, ids, warn)
    return sources


def _holds_any(source: str, references: Sequence[str]) -> bool:
    """As in “source ||| reference”, or a row of a table that was read as one text."""
    ends = source.strip('"')
    return any(text and (ends.startswith(text) or ends.endswith(text)) for text in references)
