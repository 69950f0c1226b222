"""Scores runs of any kind: the same path offline, in a training loop and on the server."""

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

from scoring.categories import members, read_categories
from scoring.errors import FaultyKind, FieldNeeded, InputError
from scoring.files import File, read_text, single, unpack
from scoring.files.file import Choices
from scoring.files.records import read_records
from scoring.kind import AnyKind, Array, Dataset, Metrics, Warn, measured
from scoring.language import gettext as _
from scoring.language import joined
from scoring.registry import configure, get_kind, parse_options
from scoring.significance import bootstrap

#: A path, a file in memory, or the items themselves, as the kind's `join` takes them.
Source = str | PathLike[str] | File | Sequence[str | Sequence[str]]
#: The name of a field of records, by its role.
Fields = Mapping[str, str]
ROLES = ("id", "input", "gold", "run")


@dataclass(frozen=True, eq=False)
class Result:
    """One run's scores."""

    metrics: Metrics
    warnings: list[str]
    signature: str
    statistics: Array = field(repr=False)
    kind: AnyKind = field(repr=False)
    #: The rows of the statistics that each category has.
    _members: Mapping[str, Array] = field(default_factory=dict, repr=False)
    #: What each score's last printed digit is worth, where a program printed it.
    units: Mapping[str, float] = field(default_factory=dict, repr=False, kw_only=True)

    @cached_property
    def categories(self) -> dict[str, "Result"]:
        """Its result on the items of each category, by name."""
        parts = {name: self.statistics[rows] for name, rows in self._members.items()}
        return {
            name: Result(self.kind.summarise(part), [], self.signature, part, self.kind)
            for name, part in parts.items()
        }

    @cached_property
    def replicates(self) -> dict[str, Array]:
        """The score on each bootstrap resample, for every metric that can rank."""
        if self.statistics.shape[0] < 2 or tuple(self.kind.significance) == ("none",):
            return {}
        values = measured(self.kind, bootstrap.resampled_totals(self.statistics))
        return {
            metric.name: bootstrap.tidy(values[metric.name])
            for metric in self.kind.metrics
            if metric.ranks and self.metrics[metric.name] is not None
        }


class Validator:
    """Reads runs against the public input. It never holds gold."""

    def __init__(self, kind: AnyKind, input: bytes, options: Mapping[str, Any]) -> None:
        self._kind = configure(kind, options)
        self._input = self._kind.load_input(input, options)

    def read(self, file: File) -> tuple[Any, list[str]]:
        """The run in its kind's form, and the warnings about it."""
        warnings: list[str] = []
        run = self._kind.read_run(self._kind.open(file), self._input, warnings.append)
        return run, warnings

    def preview(self, run: Any, count: int) -> Sequence[Mapping[str, str]]:
        return self._kind.preview_run(run, self._input, count)


class Scorer:
    """Gold, prepared once, that scores any number of runs."""

    def __init__(
        self,
        kind: AnyKind,
        dataset: Dataset,
        notes: Sequence[str] = (),
        fields: Fields | None = None,
        categories: Sequence[str] = (),
    ) -> None:
        self.categorize(categories)
        self._fields = fields or {}
        self.kind = configure(kind, dataset.options)
        self.dataset = dataset
        self.notes = list(notes)
        self.signature = signature(self.kind, dataset.options, dataset.digest)
        self.gold = self.kind.load_gold(dataset)
        self.validator = Validator(kind, dataset.input, dataset.options)

    def categorize(self, names: Sequence[str]) -> None:
        """Give each item its category, or "" for none."""
        self.categories, self._members = list(names), members(names)

    def score(self, run: Source) -> Result:
        """Validate and score a run. Raises `InputError` if it does not fit the input."""
        parsed, warnings = self.validator.read(self.as_run(run))
        return self.score_parsed(parsed, warnings)

    def as_run(self, run: Source) -> File:
        """The run as a file, with the fields that were chosen for runs."""
        file = _as_file(self.kind, run, "run")
        return file if file.choices.is_accepted else _with_fields(file, "run", self._fields)

    def score_parsed(self, run: Any, warnings: Sequence[str] = ()) -> Result:
        """Score a run that is already in its kind's form."""
        statistics = self.kind.count(run, self.gold)
        metrics = self.kind.summarise(statistics)
        return Result(metrics, list(warnings), self.signature, statistics, self.kind, self._members)

    def reference_runs(self) -> dict[str, File]:
        """The baseline's and the topline's output, where the data allows them."""
        roles = self.kind.roles(self.dataset)
        made = {role: self.kind.reference_run(role, self.gold) for role in roles}
        return {role: file.choosing(is_accepted=True) for role, file in made.items()}


def prepare(
    kind: str,
    gold: Source | Sequence[File | PathLike[str]],
    *,
    input: Source | None = None,
    training: Source | None = None,
    options: Mapping[str, Any] | None = None,
    fields: Fields | None = None,
    categories: Source | None = None,
) -> Scorer:
    """Read a test set. What its owner should know about the files is in `Scorer.notes`.

    `gold` may be a list of parallel files. `fields` says which field of a record has which role.
    `categories` gives each item's category, for `Result.categories`.
    """
    found = get_kind(kind)
    parsed, chosen = parse_options(found, options or {}), _checked(fields or {})

    def unpacked(source: Source, role: str) -> File:
        file = _with_fields(_as_file(found, source, role), role, chosen)
        with naming(file):
            return found.open(file)

    golds = [unpacked(each, "gold") for each in _parallel(gold)]
    inputs = None if input is None else unpacked(input, "input")
    trainings = None if training is None else unpacked(training, "training")

    def scorer_of(input: File | None, training: File | None, notes: list[str]) -> Scorer:
        rest = input, training, parsed, notes.append
        data = (
            found.clean(golds[0], *rest) if len(golds) == 1 else found.clean_several(golds, *rest)
        )
        return Scorer(found, data, notes, chosen)

    scorer = scorer_of(inputs, trainings, [])
    if categories is not None:
        ids = _item_ids(scorer)

        def in_gold() -> Sequence[str]:
            """Items follow the input, whose records may be in another order than the gold's."""
            if inputs is None or scorer.kind.item_ids(scorer.gold) is None:
                return ids
            with suppress(InputError):  # Some gold cannot be read without its input.
                own = _item_ids(scorer_of(None, trainings, []))
                # Gold with no ids is in the input's order, even if the input's ids are 1, 2, 3.
                is_named = list(own) != _numbers(len(own)) or any(map(_has_ids, golds))
                return own if is_named and set(own) == set(ids) else ids
            return ids

        is_file = isinstance(categories, File | str | PathLike)
        file = _as_file(found, categories, "") if is_file else _as_json(categories)
        with naming(file):
            warn = about(file, scorer.notes.append)
            file = single(file).choosing(id=chosen.get("id", ""))
            scorer.categorize(read_categories(file, ids, in_gold, warn))
    return scorer


def _item_ids(scorer: Scorer) -> Sequence[str]:
    kind, gold = scorer.kind, scorer.gold
    if (ids := kind.item_ids(gold)) is not None:
        return ids
    if kind.runs_program:
        raise InputError(
            _(
                "A program can score categories only if the gold can be cut into items. "
                "Say what an item is, with “items” in its settings, or leave out the categories."
            )
        )
    return _numbers(kind.count(kind.perfect_run(gold), gold).shape[0])


def _numbers(count: int) -> list[str]:
    return [str(at + 1) for at in range(count)]


def _has_ids(gold: File) -> bool:
    """Whether gold that has been read gave its ids in a field, as keys, or in comments."""
    text = read_text(gold)
    is_keyed = text.lstrip().startswith("{") and read_records(text, gold.name, ()).keys
    return bool("id" in gold.found or is_keyed or "# sent_id" in text)


def _parallel(gold: Any) -> list[Source]:
    if isinstance(gold, File) and gold.choices.is_parallel:
        return [replace(each, choices=gold.choices) for each in unpack(gold)]
    is_list = isinstance(gold, list | tuple) and gold
    return list(gold) if is_list and all(isinstance(x, File | PathLike) for x in gold) else [gold]


def _checked(fields: Fields) -> Fields:
    for role in fields.keys() - set(ROLES):
        message = _("“{name}” is not a role that a field can have. Choose from: {known}.")
        raise InputError(message.format(name=role, known=", ".join(ROLES)))
    return fields


def _with_fields(file: File, role: str, fields: Fields) -> File:
    return file.choosing(text=fields.get(role, ""), id=fields.get("id", "")) if fields else file


def signature(kind: AnyKind, options: Mapping[str, Any], digest: str) -> str:
    """Names all that a score depends on. Equal signatures mean comparable numbers."""
    settings = (f"{name}:{_spelled(value)}" for name, value in sorted(kind.signed(options).items()))
    return "|".join([kind.name, *settings, f"data:{digest}", f"version:{kind.version}"])


def _spelled(value: Any) -> str:
    if value is None:
        return "none"
    return value if isinstance(value, str) else json.dumps(value, sort_keys=True)


@contextmanager
def naming(file: File | str) -> Iterator[None]:
    """Put the file's name before any refusal, for when several files are being read."""
    try:
        yield
    except FaultyKind:
        raise
    except InputError as error:
        name = file if isinstance(file, str) else file.name
        if isinstance(error, FieldNeeded):
            raise FieldNeeded(f"{name}: {error.cause}", error.role, error.rows) from None
        raise InputError(joined(": ", [name, error])) from None


def about(file: File, warn: Warn) -> Warn:
    """Put the file's name before any warning."""
    return lambda message: warn(f"{file.name}: " + message)


def _as_file(kind: AnyKind, source: Source, name: str) -> File:
    if isinstance(source, File):
        return source
    if isinstance(source, str | PathLike):
        return File.read(source)
    if isinstance(source, Mapping | Set | bytes):  # These would pass for lists of something else.
        raise TypeError(f"The {name} must be a path, a File, or a list of one string per item.")
    items: list[Any] = list(source)
    return File(name, kind.join(items), choices=Choices(encoding="utf-8"))


def _as_json(names: Any) -> File:
    listed = json.dumps(list(names), default=str)
    return File("categories.json", listed.encode(), choices=Choices(encoding="utf-8"))
