"""Every run of a task as one zip, with an index. A load reads it back as it is."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.db.models import F
from django.utils.text import slugify

from bakeoff.access import Viewer
from bakeoff.children.child import fetch
from bakeoff.domain.loads import checking, tables
from bakeoff.domain.questions import answers
from bakeoff.domain.submissions import primaries
from bakeoff.models import Board, Evaluation, Question, Submission
from bakeoff.reports import roster
from bakeoff.reports.recipe import Recipe

_COLUMNS = ("run", "team", *tables.OF_RUN, "metric", "score", "sha256")
#: What Windows refuses in a file's name, and what would hide the file.
_UNSAFE = re.compile(r'[<>:"/\\|?*]|^[.~ ]+|[. ]+$')


@dataclass(frozen=True)
class _Contents:
    #: As CSV.
    teams: str
    columns: list[str]
    runs: list[dict[str, Any]]


def recipe(viewer: Viewer) -> Recipe[_Contents]:
    """Whatever became of them: withdrawn, disqualified, failed and post-evaluation runs too."""
    viewer.require_organizer()
    boards = {each.pk: each for each in viewer.boards()}
    chosen = {run for board in boards.values() for run in primaries.of_board(board).values()}
    metrics = {pk: board.as_scored.metric.name for pk, board in boards.items()}
    runs = Submission.objects.filter(entry__board__in=boards).order_by("pk")
    asked, given = answers.asked(viewer.task, Question.About.RUN), answers.of_each(runs.only("pk"))
    found = runs.values(
        *("pk", "name", "system", "standing", "reason", "resources", "received_at"),
        *("post_evaluation", "current__state", "current__metrics", "entry__team", "entry__board"),
        *("file__name", "file__size", "file__choices"),
        team=F("entry__team__name"),
        sha256=F("file__sha256"),
    )
    listed = [
        _cells(run, boards[run["entry__board"]], metrics[run["entry__board"]])
        | {"primary": "yes" if run["pk"] in chosen else "no"}
        | roster.answered(asked, given.get(run["pk"], {}))
        for run in found
    ]
    columns = [*_COLUMNS, *map(tables.column_of, asked)]
    contents = _Contents(roster.teams(viewer, contacts=False), columns, listed)
    return Recipe(_write, contents, sum(run["file__size"] for run in found))


def _cells(run: dict[str, Any], board: Board, metric: str) -> dict[str, object]:
    _task, phase, track, corpus = board.slugs
    folder = f"{slugify(run['team'], allow_unicode=True)[:40] or 'team'}-{run['entry__team']}"
    name = _UNSAFE.sub("_", run["file__name"])
    same = ("team", "name", "system", "reason", "resources", "sha256")
    return {column: run[column] for column in same} | {
        "run": run["pk"],
        "file": f"{folder}/{phase}/{track}/{corpus}/{run['pk']}/{name}",
        "phase": phase,
        "track": track,
        "corpus": corpus,
        "standing": _standing(run),
        "received": run["received_at"].isoformat(),
        "field": run["file__choices"].get("text"),
        "id_field": run["file__choices"].get("id"),
        "metric": metric,
        "score": (run["current__metrics"] or {}).get(metric),
    }


def _standing(run: dict[str, Any]) -> object:
    if run["current__state"] == Evaluation.State.FAILED:
        return checking.FAILED
    return checking.POST_EVALUATION if run["post_evaluation"] else run["standing"]


def _write(contents: _Contents, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("teams.csv", contents.teams)
        zipped.writestr("runs.csv", roster.as_csv(contents.columns, contents.runs))
        for run in contents.runs:
            zipped.writestr(run["file"], fetch(run["sha256"]))
