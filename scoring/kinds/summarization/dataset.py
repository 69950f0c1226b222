"""Reads and checks an organizer's sources and references."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.errors import InputError
from scoring.files import File
from scoring.files.decoder_tokens import warn_of_decoder_tokens
from scoring.files.entries import read_entries
from scoring.files.records_fields import quoted
from scoring.kind import Dataset, Warn
from scoring.kinds.summarization import sentences, tokens
from scoring.kinds.summarization.options import RougeOptions
from scoring.kinds.summarization.rouge import Rouge
from scoring.kinds.summarization.runs import MISFIT, check_breaks
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.scorer import about, naming
from scoring.texts.parallel import Column, Parallel, are_copies, warn_of_empty_sources
from scoring.texts.stored import dump_field, load

#: The most tokens in one document's references. A subsequence costs the product of two lengths,
#: so bounding this one keeps the cost of any run proportional to its size.
MAX_REFERENCE_TOKENS = 20_000


@dataclass(frozen=True, eq=False)
class Gold:
    """A test set, ready to score runs."""

    ids: Sequence[str]
    references: Sequence[Sequence[str]]
    rouge: Rouge
    #: `Dataset.input`, left unread until the baseline or the topline needs the sources.
    input: bytes

    def sources(self) -> list[str]:
        return [record["text"] for record in load(self.input)]


def clean(golds: Sequence[File], input: File | None, options: RougeOptions, warn: Warn) -> Dataset:
    files = Parallel(golds, input, read_entries, MISFIT, warn)
    ids, columns = files.ids, files.references(_tidy)
    references = _together(columns)
    options = _resolve(options, references, warn)
    _check(columns, references, ids, options.tokenizer)
    for column in columns:
        _remark(column, options, about(column.file, warn))
    given = files.sources(str)
    sources = None if given is None else _sources(given, references, ids, warn)
    return Dataset(
        dump_field(ids, "text", sources),
        dump_field(ids, "references", references),
        options=options.model_dump(),
    )


def load_gold(dataset: Dataset) -> Gold:
    records = load(dataset.gold)
    references = [record["references"] for record in records]
    rouge = Rouge(references, RougeOptions(**dataset.options))
    return Gold([record["id"] for record in records], references, rouge, dataset.input)


def preview(dataset: Dataset, count: int) -> list[dict[str, str]]:
    sources, golds = load(dataset.input, count), load(dataset.gold, count)
    items = []
    for source, gold in zip(sources, golds, strict=True):
        item = {gettext_noop("Id"): gold["id"], gettext_noop("Input"): source.get("text", "")}
        items += [item | {gettext_noop("Gold"): text} for text in gold["references"][:count]]
    return items


def _together(columns: Sequence[Column]) -> list[list[str]]:
    """Of several files, one may leave a document blank that another fills."""
    if len(columns) == 1:
        return columns[0].texts
    documents = zip(*(column.texts for column in columns), strict=True)
    return [[text for texts in each for text in texts if text] or [""] for each in documents]


def _tidy(text: str) -> str:
    return "\n".join(sentences.lines(sentences.unmark(text)))


def _resolve(options: RougeOptions, references: list[list[str]], warn: Warn) -> RougeOptions:
    suitable = tokens.suitable_tokenizer(text for texts in references for text in texts)
    if options.tokenizer == "ascii" != suitable:
        warn(
            _(
                "The “ascii” tokenizer drops many of the references' letters. "
                "Choose “unicode” to score them."
            )
        )
    if options.tokenizer == "auto":
        return options.model_copy(update={"tokenizer": suitable})
    return options


def _check(
    columns: Sequence[Column], references: list[list[str]], ids: Sequence[str], tokenizer: str
) -> None:
    for document, texts in enumerate(references):
        if faulty := [text for text in texts if not tokens.has_tokens(text, tokenizer)]:
            message = _(
                "{place} (id {id}) has a reference in which the “{tokenizer}” tokenizer finds no "
                "words. Fill it in, remove it, or choose another tokenizer."
            )
        elif sum(map(len, texts)) > MAX_REFERENCE_TOKENS // 3 and _is_too_long(texts, tokenizer):
            faulty = [max(texts, key=len)]
            message = _(
                "{place} (id {id}) has over {limit} tokens of references. "
                "Check that this is the file of references, with one entry for each document."
            )
        else:
            continue
        column = next(each for each in columns if faulty[0] in each.texts[document])
        place, id = column.place(document), quoted([ids[document]])
        with naming(column.file):
            raise InputError(
                message.format(place=place, id=id, tokenizer=tokenizer, limit=MAX_REFERENCE_TOKENS)
            )


def _is_too_long(texts: list[str], tokenizer: str) -> bool:
    words = tokens.SPACERS[tokenizer](" ".join(texts)).split(maxsplit=MAX_REFERENCE_TOKENS)
    return len(words) > MAX_REFERENCE_TOKENS


def _remark(column: Column, options: RougeOptions, warn: Warn) -> None:
    if not column.entries.has_several and any(len(texts) > 1 for texts in column.texts):
        warn(
            _(
                "Each list of strings was read as several references. "
                "If it is the sentences of one, join them with line breaks."
            )
        )
    warn_of_decoder_tokens((text for texts in column.texts for text in texts), warn)
    check_breaks([texts[0] for texts in column.texts], options, warn)


def _sources(
    column: Column, references: list[list[str]], ids: Sequence[str], warn: Warn
) -> list[str]:
    sources = [_tidy("\n".join(texts)) for texts in column.texts]
    if are_copies(sources, references):
        with naming(column.file):
            raise InputError(
                _(
                    "The sources are the same as the references, and participants can download "
                    "the sources. Give the documents to be summarized, or no input at all."
                )
            )
    warn_of_empty_sources(column, sources, ids, warn)
    return sources
