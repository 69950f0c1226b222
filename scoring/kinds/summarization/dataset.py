"""A test set's clean form: JSON Lines of ids and sources, and of ids and references."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from scoring.errors import InputError
from scoring.files import File, roles
from scoring.files.decoder_tokens import warn_of_decoder_tokens
from scoring.files.entries import Entries, read_entries
from scoring.files.pairing import filled_length, pair
from scoring.files.records_fields import quoted
from scoring.kind import Dataset, Warn
from scoring.kinds.summarization import sentences, tokens
from scoring.kinds.summarization.options import RougeOptions
from scoring.kinds.summarization.rouge import Rouge
from scoring.kinds.summarization.runs import MISFIT, check_breaks
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.scorer import about, naming

#: The most tokens in one document's references. A subsequence costs the product of two lengths,
#: so bounding this one keeps the cost of any run proportional to its size.
MAX_REFERENCE_TOKENS = 20_000

_ID = re.compile(rb'\{"id": ("(?:[^"\\]++|\\.)*+")([,}]).*')


@dataclass(frozen=True, eq=False)
class Gold:
    """A test set, ready to score runs."""

    ids: Sequence[str]
    references: Sequence[Sequence[str]]
    rouge: Rouge
    #: `Dataset.input`, left unread until the baseline or the topline needs the sources.
    input: bytes

    def sources(self) -> list[str]:
        return [record["text"] for record in _load(self.input)]


@dataclass(frozen=True)
class _Column:
    """One gold file's references, for each document."""

    file: File
    entries: Entries
    places: Sequence[int]
    texts: list[list[str]]


def clean(golds: Sequence[File], input: File | None, options: RougeOptions, warn: Warn) -> Dataset:
    sources = None if input is None else _read(input, roles.INPUT, warn)
    read = [_read(gold, roles.GOLD, warn) for gold in golds]
    ids = next((each.ids for each in (sources, *read) if each and each.ids), None)
    ids = ids or [str(line + 1) for line in range(max(map(filled_length, read)))]
    columns = [_column(gold, entries, ids) for gold, entries in zip(golds, read, strict=True)]
    references = _together(columns)
    options = _resolve(options, references, warn)
    _check(columns, references, ids, options.tokenizer)
    for column in columns:
        _remark(column, options, about(column.file, warn))
    public: list[dict[str, Any]] = [{"id": id} for id in ids]
    if input is not None and sources is not None:
        with naming(input):
            places = pair(sources, ids, MISFIT)
            for record, at in zip(public, places, strict=True):
                record["text"] = _tidy("\n".join(sources.texts[at]))
            _refuse_copies(public, references)
        if empty := [record["id"] for record in public if not record["text"]]:
            message = _("{place} has an empty source. Ids of empty sources ({count}): {ids}.")
            place = sources.records.place(places[ids.index(empty[0])])
            about(input, warn)(message.format(place=place, count=len(empty), ids=quoted(empty)))
    hidden = ({"id": id, "references": texts} for id, texts in zip(ids, references, strict=True))
    return Dataset(dump(public), dump(hidden), options=options.model_dump())


def load_ids(input: bytes) -> list[str]:
    """The ids of a clean input, found without parsing its sources."""
    return json.loads(b"[%s]" % b",".join(found[1] for found in _ID.finditer(input)))


def has_sources(input: bytes) -> bool:
    first = _ID.match(input)
    return first is not None and first[2] == b","


def load_gold(dataset: Dataset) -> Gold:
    records = _load(dataset.gold)
    references = [record["references"] for record in records]
    rouge = Rouge(references, RougeOptions(**dataset.options))
    return Gold([record["id"] for record in records], references, rouge, dataset.input)


def preview(dataset: Dataset, count: int) -> list[dict[str, str]]:
    sources, golds = (
        _load(b"\n".join(each.split(b"\n", count)[:count]))
        for each in (dataset.input, dataset.gold)
    )
    items = []
    for source, gold in zip(sources, golds, strict=True):
        item = {gettext_noop("Id"): gold["id"], gettext_noop("Input"): source.get("text", "")}
        items += [item | {gettext_noop("Gold"): text} for text in gold["references"][:count]]
    return items


def _read(file: File, role: roles.Role, warn: Warn) -> Entries:
    with naming(file):
        return read_entries(file, role, about(file, warn))


def _column(file: File, entries: Entries, ids: Sequence[str]) -> _Column:
    with naming(file):
        places = pair(entries, ids, MISFIT)
    return _Column(file, entries, places, [list(map(_tidy, entries.texts[at])) for at in places])


def _together(columns: Sequence[_Column]) -> list[list[str]]:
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
    columns: Sequence[_Column], references: list[list[str]], ids: Sequence[str], tokenizer: str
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
        place, id = column.entries.records.place(column.places[document]), quoted([ids[document]])
        with naming(column.file):
            raise InputError(
                message.format(place=place, id=id, tokenizer=tokenizer, limit=MAX_REFERENCE_TOKENS)
            )


def _is_too_long(texts: list[str], tokenizer: str) -> bool:
    words = tokens.SPACERS[tokenizer](" ".join(texts)).split(maxsplit=MAX_REFERENCE_TOKENS)
    return len(words) > MAX_REFERENCE_TOKENS


def _remark(column: _Column, options: RougeOptions, warn: Warn) -> None:
    if not column.entries.has_several and any(len(texts) > 1 for texts in column.texts):
        warn(
            _(
                "Each list of strings was read as several references. "
                "If it is the sentences of one, join them with line breaks."
            )
        )
    warn_of_decoder_tokens((text for texts in column.texts for text in texts), warn)
    check_breaks([texts[0] for texts in column.texts], options, warn)


def _refuse_copies(public: list[dict[str, Any]], references: list[list[str]]) -> None:
    copies = sum(each["text"] in texts for each, texts in zip(public, references, strict=True))
    if 2 * copies > len(public):
        raise InputError(
            _(
                "The sources are the same as the references, and participants can download "
                "the sources. Give the documents to be summarized, or no input at all."
            )
        )


def dump(records: Iterable[dict[str, Any]]) -> bytes:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    text = "".join(f"{encode(record)}\n" for record in records)
    # Python's splitlines, in a participant's script, would cut a record at these.
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text.encode()


def _load(data: bytes) -> list[dict[str, Any]]:
    return json.loads(b"[%s]" % data.rstrip().replace(b"\n", b","))
