"""Trying a program on a sample run, before or while it is in use."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from bakeoff import queue
from bakeoff.access import Viewer
from bakeoff.domain import files, leases
from bakeoff.domain.evaluation import evaluations, settling
from bakeoff.domain.writes import fresh, locked, organizing, text
from bakeoff.errors import TooMany
from bakeoff.models import Program, StoredFile, Trial, Version
from scoring.programs.outcome import Outcome
from scoring.programs.settings import Settings

_MOST_WAITING = 100


def start(
    viewer: Viewer,
    program: Program,
    version: Version,
    sample: StoredFile | None,
    options: Mapping[str, Any],
) -> Trial:
    """With no sample, the gold is tried against itself. The same trial never waits twice."""
    own = Settings.model_validate({**options, "program": program.file.sha256})
    with organizing(viewer):
        new = Trial(program=fresh(program), version=fresh(version), sample=sample)
        new.options = own.model_dump(mode="json")
        waiting = unfinished().filter(program__subtask__task=viewer.task).select_related("sample")
        for each in waiting:
            if _identity(each) == _identity(new):
                return each
        if len(waiting) >= _MOST_WAITING:
            raise TooMany(_("Many trials are waiting already. Try again when they have finished."))
        new.sample = files.saved(sample)
        new.save()
        queue.send(queue.PROGRAM, [new.pk], queue.Queue.PROGRAMS)
    return new


def unfinished() -> QuerySet[Trial]:
    return Trial.objects.filter(finished_at=None)


def next_up() -> list[int]:
    """A task's trials take one slot at a time."""
    if not unfinished().exists():
        return []
    task = "program__subtask__task"
    busy = leases.taken(unfinished()).values(task)
    waiting = leases.free(unfinished()).exclude(**{f"{task}__in": busy})
    return list(waiting.values_list("pk", flat=True)[:5])


def claim(pk: int) -> Trial | None:
    trial = leases.claim(unfinished(), pk)
    if trial and trial.attempts > leases.ATTEMPTS:
        finish(trial, Outcome(failure=evaluations.LOST))
        return None
    return trial


def finish(
    trial: Trial, outcome: Outcome, packages: Sequence[str] = (), doubts: Sequence[str] = ()
) -> None:
    """Store what came of it, if this attempt still holds the claim."""
    found: dict[str, Any] = {"report": outcome.as_json(), "packages": list(packages)}
    found["doubts"] = [*map(text, doubts)]
    subtask = trial.program.subtask
    with locked(subtask.task_id):
        if leases.release(trial, finished_at=Now(), **found) and not outcome.failure:
            # Given the gold for a run, a program may print anything, so that gives no columns.
            told = outcome if trial.sample_id else Outcome()
            settling.settle(subtask, Settings.model_validate(trial.options), told, packages)


def _identity(trial: Trial) -> tuple[object, ...]:
    sample = trial.sample and (trial.sample.name, trial.sample.sha256)
    return trial.program_id, trial.version_id, sample, trial.options
