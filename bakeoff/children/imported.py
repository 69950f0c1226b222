"""What a child does with a table of imported scores: reads it, and resamples its items."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.utils.translation import gettext as _

from bakeoff.children import on_disk, runs
from bakeoff.children.child import fetch
from bakeoff.children.on_disk import AnyFile
from bakeoff.children.runs import StoredDataset
from scoring.categories import FEW_ITEMS
from scoring.imported import means
from scoring.imported.table import Column, read_table


@dataclass(frozen=True)
class Rated:
    """One column of the table."""

    name: str
    per_item: bool
    digits: int
    #: Equal for two columns only if they have the same scores and replicates.
    digest: str
    #: Each `run` is an `ImportedScore.subject`.
    scores: list[means.Score]


def read(
    file: AnyFile, data: StoredDataset, subjects: dict[str, str]
) -> tuple[list[Rated], list[str]]:
    """Its columns, and warnings. `subjects` are by what the table may call them."""
    warnings: list[str] = []
    table = read_table(on_disk.load(file), subjects, partial(_item_ids, data), warnings.append)
    categories = json.loads(fetch(data.categories)) if table.items and data.categories else []
    found = []
    for each in table.columns:
        column = Column(each.name, {subjects[run]: own for run, own in each.values.items()})
        scores = means.scores(column, table.items, categories)
        digest = _digest(column, [table.items, categories] if column.per_item else [])
        digits = means.digits(column, scores)
        found.append(Rated(column.name, column.per_item, digits, digest, scores))
        warnings += _doubts(column)
    return found, warnings


def _item_ids(data: StoredDataset) -> Sequence[str] | None:
    scorer = runs.scorer(data)
    kind, gold = scorer.kind, scorer.gold
    if (ids := kind.item_ids(gold)) is not None or kind.runs_program:
        return ids
    return [str(at + 1) for at in range(kind.count(kind.perfect_run(gold), gold).shape[0])]


def _digest(column: Column, setting: object) -> str:
    values = sorted((run, sorted(own.items())) for run, own in column.values.items())
    return hashlib.sha256(json.dumps([setting, values]).encode()).hexdigest()


def _doubts(column: Column) -> list[str]:
    if not column.per_item:
        return []
    doubts, rated = [], [own.keys() for own in column.values.values()]
    if few := sum(len(own) < FEW_ITEMS for own in rated):
        message = _(
            "Runs with fewer than {limit} items rated in “{name}”: {count}. "
            "Their intervals and groups are unreliable."
        )
        doubts.append(message.format(limit=FEW_ITEMS, name=column.name, count=few))
    if any(own != rated[0] for own in rated):
        message = _(
            "“{name}” does not rate the same items of every run. "
            "Each mean is over that run's own, so they compare fairly only if chosen at random."
        )
        doubts.append(message.format(name=column.name))
    return doubts
