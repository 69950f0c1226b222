"""Finds the imported scores of evaluations.

A score belongs to what was rated, a run's file, and not to the gold. So it outlasts a correction,
unless it is of a baseline or topline that the correction made write something else.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from django.db.models import QuerySet

from bakeoff.domain.evaluation import vectors
from bakeoff.models import Evaluation, ImportedScore, Version
from bakeoff.models.imported import ImportedColumn
from scoring.kind import Array

#: Each evaluation's id, by its `ImportedScore.subject`.
Subjects = Mapping[str, int]


def subject(run: int | None, role: str = "", output: str | None = None) -> str:
    return str(run) if run else f"{role}:{output}"


def subjects(evaluation_ids: Collection[int]) -> dict[str, int]:
    rows = Evaluation.objects.filter(pk__in=evaluation_ids)
    found = rows.values_list("pk", "submission", "role", "output__sha256")
    return {subject(run, role, output): pk for pk, run, role, output in found}


def is_divided(column: ImportedColumn, version: Version) -> bool:
    """Whether it has a score for each of this version's categories."""
    return column.per_item and column.division == version.division


def scores(
    version: Version, columns: Sequence[ImportedColumn], wanted: Subjects, category: str = ""
) -> dict[tuple[int, str], ImportedScore]:
    """By evaluation's id and column's name, without their replicates."""
    found = {}
    for column in columns:
        if not category or is_divided(column, version):
            for each in _rows(version, column, wanted, category).defer("replicates"):
                found[wanted[each.subject], column.name] = each
    return found


def replicates(
    version: Version, column: ImportedColumn, wanted: Subjects, category: str = ""
) -> dict[int, Array]:
    """By evaluation's id, for those that have any."""
    rows = _rows(version, column, wanted, category).values_list("subject", "replicates")
    return {wanted[key]: np.frombuffer(data, vectors.REPLICATE) for key, data in rows if data}


def _rows(
    version: Version, column: ImportedColumn, wanted: Subjects, category: str
) -> QuerySet[ImportedScore]:
    return ImportedScore.objects.filter(
        test_set=version.test_set_id, column=column.digest, category=category, subject__in=wanted
    )
