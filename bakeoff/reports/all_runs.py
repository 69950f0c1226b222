"""One download with a test set's runs, to be rated elsewhere, and a table to fill in."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

from bakeoff.access import Viewer
from bakeoff.children.child import fetch
from bakeoff.domain.submissions import primaries
from bakeoff.models import Evaluation, StoredFile, Submission, TestSet
from bakeoff.reports.exports import spreadsheet
from bakeoff.reports.recipe import Recipe
from bakeoff.reports.tables.sheet import BLANK, Band, Cell, Line, Sheet, words
from scoring.imported.table import DESCRIPTIVE, RUN

_SUFFIXES = re.compile(r"(\.\w{1,8})?(\.(gz|bz2|xz))?$", re.ASCII)


@dataclass(frozen=True)
class _Listed:
    """A row of the table. Its fields are named as the table's columns are."""

    run: str
    file: str
    sha256: str
    team: str = ""
    name: str = ""
    track: str = ""
    primary: str = ""


def recipe(viewer: Viewer, phase: str, corpus: str) -> Recipe[list[_Listed]]:
    """The scored runs that count, of every track, with the baseline and the topline."""
    viewer.require_organizer()
    test_set = viewer.test_set(phase, corpus)
    found = [*_runs(viewer, test_set), *_references(test_set)]
    listed = [
        _Listed(key, f"runs/{key}{_suffix(file)}", file.sha256, **facts)
        for key, file, facts in found
    ]
    return Recipe(_write, listed, sum(file.size for _key, file, _facts in found))


_Found = tuple[str, StoredFile, dict[str, str]]


def _runs(viewer: Viewer, test_set: TestSet) -> list[_Found]:
    boards = viewer.boards().filter(test_set=test_set)
    chosen = {run for board in boards for run in primaries.of_board(board).values()}
    runs = viewer.runs().filter(
        entry__board__test_set=test_set,
        standing=Submission.Standing.COUNTED,
        current__state=Evaluation.State.SCORED,
        post_evaluation=False,
    )

    def facts(run: Submission) -> dict[str, str]:
        return {
            "team": run.entry.team_name,
            "name": run.name,
            "track": run.board.track.slug,
            "primary": "yes" if run.pk in chosen else "no",
        }

    return [(str(run.pk), run.file, facts(run)) for run in runs.order_by("pk")]


def _references(test_set: TestSet) -> list[_Found]:
    rows = test_set.version.evaluations.filter(submission=None).select_related("output")
    return [(each.role, each.output, {}) for each in rows.order_by("role") if each.output]


def _suffix(file: StoredFile) -> str:
    """The rest of its name could tell a rater whose it is."""
    found = _SUFFIXES.search(file.name)
    return found[0].lower() if found else ""


def _write(listed: list[_Listed], path: Path) -> None:
    names = (RUN, *DESCRIPTIVE)
    lines = [Line([*(Cell(getattr(each, name)) for name in names), BLANK]) for each in listed]
    table = Sheet("", "", [*map(words, (*names, "rating"))], [Band(lines)])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("runs.csv", spreadsheet.table(table))
        for each in listed:
            zipped.writestr(each.file, fetch(each.sha256))
