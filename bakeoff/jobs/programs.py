"""The jobs that run an organizer's program: score a run, try a sample, and score a run's halves."""

import logging
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_noop

from bakeoff.children import programs
from bakeoff.children.process import ChildFailed
from bakeoff.domain import files, leases
from bakeoff.domain.evaluation import datasets, evaluations, halvings, program_runs, trials
from bakeoff.errors import Unavailable
from bakeoff.jobs import work
from bakeoff.jobs.slot import GivenUp, Slot, renewing
from bakeoff.models import Evaluation, Halving, StoredFile, Trial, Version
from bakeoff.models.job import Job
from scoring import InputError
from scoring.programs.outcome import Outcome
from scoring.programs.settings import Settings

J = TypeVar("J", bound=Job)
T = TypeVar("T")

#: A job that this worker holds, and has yet to do.
Claimed = Callable[[Slot], object]

#: The sandbox keeps a program to its own time. This much more is for building its environment.
_BUILDING_SECONDS = 3600
_BROKE = gettext_noop("The server failed while running the program.")

log = logging.getLogger(__name__)


def urgent(is_spare: bool = False) -> Claimed | None:
    """Claim the next job that someone is waiting to see.

    A spare slot is for a subtask with no such run under way, so no one program takes them all.
    """
    busy = program_runs.subtasks_under_way(is_rescore=False) if is_spare else []
    return _first(_try, trials.claim, trials.next_up()) or _first(
        _score, evaluations.claim, program_runs.next_up(is_rescore=False, but=busy)
    )


def patient(is_spare: bool = False) -> Claimed | None:
    busy = []
    if is_spare:
        busy = program_runs.subtasks_under_way(is_rescore=True) + halvings.subtasks_under_way()
    rescores = program_runs.next_up(is_rescore=True, but=busy)
    return _first(_score, evaluations.claim, rescores) or _first(
        _halve, halvings.claim, halvings.next_up(but=busy)
    )


def drain(slot: Slot) -> None:
    """Do them all, one after another."""
    while job := urgent() or patient():
        job(slot)


def _first(
    job: Callable[[J, Slot], None], claim: Callable[[int], J | None], ids: Iterable[int]
) -> Claimed | None:
    row = next(filter(None, map(claim, ids)), None)
    return partial(job, row) if row else None


def _score(evaluation: Evaluation, slot: Slot) -> None:
    with work.attempting(evaluation) as is_lost:
        version, run = evaluation.version, evaluation.file
        if twin := program_runs.twin(evaluation):
            called = programs.Called(twin.outcome)
        else:
            called = _call(slot, programs.score, version, version.options, run, is_lost)
        program_runs.finish(evaluation, called, twin)


def _try(trial: Trial, slot: Slot) -> None:
    def give_up(failure: str, details: str) -> None:
        trials.finish(trial, Outcome(failure=failure, log=details))

    with _attempting(trial, give_up) as is_lost:
        called = _call(slot, programs.try_out, trial.version, trial.options, trial.sample, is_lost)
        trials.finish(trial, called.outcome, called.packages, called.doubts)


def _halve(halving: Halving, slot: Slot) -> None:
    with _attempting(halving, partial(halvings.give_up, halving)) as is_lost:
        evaluation, done = halving.evaluation, list(map(Outcome.from_json, halving.outcomes))
        version, go_on = evaluation.version, partial(programs.score_parts, evaluation.outcome, done)
        turn = _call(slot, go_on, version, version.options, evaluation.file, is_lost)
        halvings.advance(halving, turn)


def _call(
    slot: Slot,
    function: Callable[[programs.Call], T],
    version: Version,
    options: Mapping[str, Any],
    run: StoredFile | None,
    is_lost: threading.Event,
) -> T:
    data, settings = datasets.stored(version), Settings.model_validate(options)
    call = programs.Call(settings, data.gold, data.categories, files.get(run) if run else None)
    size = datasets.size(version) + (run.size if run else 0)
    # A run may be tried as sent, then unwrapped, and then on one half.
    return slot.run(
        partial(function, call), size, is_lost, 3 * settings.seconds + _BUILDING_SECONDS
    )


@contextmanager
def _attempting(job: Job, give_up: Callable[[str, str], None]) -> Iterator[threading.Event]:
    """Keep the claim for the block. `give_up` ends the job, with a reason and the details."""
    try:
        with renewing(job) as is_lost:
            yield is_lost
    except (GivenUp, ObjectDoesNotExist):  # A job goes with its version, program or task.
        leases.hand_back(job)
    except Unavailable:
        leases.hand_back(job, 2 * leases.PAUSE)
    except (OperationalError, InterfaceError):
        raise  # Nothing can be written now. The lease will run out, and the job be tried again.
    except InputError as error:
        give_up(str(error), "")
    except Exception as error:
        is_packages = isinstance(error, programs.NotInstallable)
        is_known = is_packages or isinstance(error, ChildFailed)
        log.warning("a program's job failed", extra={"id": job.pk}, exc_info=not is_known)
        # An organizer is waiting for a trial, and can simply try again.
        if job.attempts < leases.ATTEMPTS and not isinstance(job, Trial):
            leases.try_again(job)
        else:
            details = str(error) if is_known else traceback.format_exc()
            give_up(work.NOT_INSTALLABLE if is_packages else _BROKE, details)
