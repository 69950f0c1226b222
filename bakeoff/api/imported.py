"""Scores that an organizer made elsewhere, and the runs to make them from."""

from collections.abc import Sequence
from datetime import datetime

from django.http import FileResponse, HttpRequest
from ninja import File, Form, Router, UploadedFile
from pydantic import Field

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.api import auth
from bakeoff.api.auth import Request
from bakeoff.api.shapes import DOWNLOAD, Answer, Body, only_file
from bakeoff.domain.leaderboards.imported import cautions, editions, tables
from bakeoff.jobs import downloads
from bakeoff.models import TestSet


class Token(auth.Token):
    """Refuses all but organizers before their table is read. The schema names it by its class."""

    def __call__(self, request: HttpRequest) -> access.Person:
        person = super().__call__(request)
        assert request.resolver_match is not None
        access.task(person, request.resolver_match.kwargs["task"]).require_organizer()
        return person


router = Router(tags=["Imported scores"], auth=Token(required=True))

_SCORES = "tasks/{task}/phases/{phase}/corpora/{corpus}/scores"


class ImportedColumn(Answer):
    name: str
    higher_is_better: bool
    per_item: bool
    runs: int = Field(description="How many runs it rates.")


class ImportedVersion(Answer):
    number: int
    created_at: datetime
    note: str


class ImportedScores(Answer):
    version: int = Field(description="0 before the first import.")
    columns: list[ImportedColumn]
    rank_by: str | None = Field(description="The column that ranks the test set's boards.")
    history: list[ImportedVersion]
    warnings: list[str]


class ImportedRanking(Body):
    rank_by: str | None = Field(description="A column, or null for the scorer's own metric.")


class ImportedRestoring(Body):
    version: int = Field(ge=0, le=10**9, description="0 removes every column.")


@router.get("tasks/{task}/phases/{phase}/corpora/{corpus}/runs.zip", openapi_extra=DOWNLOAD)
def download_all_runs(request: Request, task: str, phase: str, corpus: str) -> FileResponse:
    """The runs that count, named by their ids, and `runs.csv` to fill in. 503 until it is built."""
    return downloads.all_runs(*_organized(request, task, phase, corpus))


@router.get(_SCORES, response=ImportedScores)
def read_imported_scores(request: Request, task: str, phase: str, corpus: str) -> ImportedScores:
    """The columns and their history. The scores themselves are on the leaderboards."""
    _viewer, test_set = _organized(request, task, phase, corpus)
    return _show(test_set)


@router.post(_SCORES, response={201: ImportedScores})
def import_scores(
    request: Request,
    task: str,
    phase: str,
    corpus: str,
    file: File[UploadedFile],
    lower: Form[list[str]] = [],  # noqa: B006  Ninja copies it.
    rank_by: Form[str] = "",
) -> ImportedScores:
    """`file` is a table with `run`, optionally `item`, and a column for each score.

    `lower` lists the columns in which less is better. Each column replaces any of its name.
    """
    viewer, test_set = _organized(request, task, phase, corpus)
    warnings = tables.take(viewer, test_set, only_file(request, file), lower=lower, rank_by=rank_by)
    return _show(test_set, warnings)


@router.patch(_SCORES, response=ImportedScores)
def rank_by_imported_scores(
    request: Request, task: str, phase: str, corpus: str, choice: ImportedRanking
) -> ImportedScores:
    viewer, test_set = _organized(request, task, phase, corpus)
    editions.rank_by(viewer, test_set, choice.rank_by or "")
    return _show(test_set)


@router.delete(_SCORES, response=ImportedScores)
def remove_imported_scores(
    request: Request, task: str, phase: str, corpus: str, column: str
) -> ImportedScores:
    viewer, test_set = _organized(request, task, phase, corpus)
    editions.remove(viewer, test_set, column)
    return _show(test_set)


@router.post(f"{_SCORES}/restore", response=ImportedScores)
def restore_imported_scores(
    request: Request, task: str, phase: str, corpus: str, choice: ImportedRestoring
) -> ImportedScores:
    """Makes a new version with all that an earlier one had."""
    viewer, test_set = _organized(request, task, phase, corpus)
    editions.restore(viewer, test_set, choice.version)
    return _show(test_set)


def _organized(request: Request, task: str, phase: str, corpus: str) -> tuple[Viewer, TestSet]:
    viewer = access.task(request.auth, task)
    return viewer, viewer.test_set(phase, corpus)


def _show(test_set: TestSet, warnings: Sequence[str] = ()) -> ImportedScores:
    imports = editions.current(test_set)
    history = [*map(ImportedVersion.of, test_set.editions.all())]
    return ImportedScores(
        version=len(history),
        columns=[*map(ImportedColumn.of, imports.columns)],
        rank_by=imports.rank_by or None,
        history=history,
        warnings=[*warnings, *cautions.of_test_set(test_set)],
    )
