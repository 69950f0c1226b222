"""What a child does with runs: checks them, and scores them. It keeps the test sets prepared."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bakeoff.children import on_disk, previews
from bakeoff.children.child import fetch
from bakeoff.children.on_disk import AnyFile
from bakeoff.errors import Conflict, Invalid
from scoring import Dataset, File, InputError, Scorer
from scoring.categories import FEW_ITEMS
from scoring.files import ENCODINGS
from scoring.kind import Array, Metrics
from scoring.registry import get_kind, installed_kind
from scoring.scorer import Validator

_PREPARED = 8


@dataclass(frozen=True)
class StoredDataset:
    """A version's clean files, by their digests."""

    kind: str
    input: str
    gold: str
    training: str
    #: As JSON.
    options: str
    categories: str = ""


@dataclass(frozen=True)
class Scores:
    metrics: Metrics
    statistics: Array | None
    replicates: Mapping[str, Array]
    #: What the baseline or topline wrote.
    output: File | None = None
    #: For each category, in the order of their names: the metrics and the replicates.
    categories: Sequence[tuple[Metrics, Mapping[str, Array]]] = ()


@dataclass(frozen=True)
class Checked:
    warnings: list[str]
    #: The fields and the encoding that it was read with.
    found: dict[str, str]
    preview: previews.Preview


class NotInstalled(Conflict):
    """This machine does not have the kind."""


class OtherVersion(Conflict):
    """Its kind is not the version that the data was prepared for. The message says what it is."""


def validate(kind: str, input: str, options: str, run: AnyFile) -> Checked:
    """Check a run against the public input, without opening gold."""
    validator, file = _validator(kind, input, options), on_disk.load(run)
    parsed, warnings = validator.read(file)
    return Checked(warnings, file.found, previews.table(validator.preview(parsed, previews.ITEMS)))


def read_again(prepared: Scorer, run: File) -> Any:
    """A run that the site has accepted, in its kind's form.

    Release 1 stored no encoding with a run, and took whichever made it fit the input.
    """
    try:
        return prepared.validator.read(run)[0]
    except InputError:
        for encoding in () if run.choices.encoding else ENCODINGS:
            with suppress(InputError):
                return prepared.validator.read(run.choosing(encoding=encoding))[0]
        raise


def score(data: StoredDataset, signature: str, run: File | str) -> Scores:
    """Score a run's file, or make and score the reference run of a role.

    A run that does not fit is `Invalid`. Any other error's words may quote gold.
    """
    kind = installed_kind(data.kind)
    if kind is None:
        raise NotInstalled
    if not signature.endswith(f"|version:{kind.version}"):
        raise OtherVersion(f"version:{kind.version}")  # It might not even read this data.
    prepared, output = scorer(data), None
    if prepared.signature != signature:
        raise OtherVersion(prepared.signature)
    if isinstance(run, str):
        run = output = prepared.kind.reference_run(run, prepared.gold).choosing(is_accepted=True)
    try:
        parsed = read_again(prepared, run)
    except InputError as error:
        raise Invalid(str(error)) from None
    result = prepared.score_parsed(parsed)
    categories = [
        (each.metrics, each.replicates if each.statistics.shape[0] >= FEW_ITEMS else {})
        for each in result.categories.values()
    ]
    return Scores(result.metrics, result.statistics, result.replicates, output, categories)


@lru_cache(maxsize=_PREPARED)
def scorer(data: StoredDataset) -> Scorer:
    input, gold, training = map(fetch, (data.input, data.gold, data.training))
    dataset = Dataset(input, gold, training, json.loads(data.options))
    names = json.loads(fetch(data.categories)) if data.categories else ()
    return Scorer(get_kind(data.kind), dataset, categories=names)


@lru_cache(maxsize=_PREPARED)
def _validator(kind: str, input: str, options: str) -> Validator:
    return Validator(get_kind(kind), fetch(input), json.loads(options))
