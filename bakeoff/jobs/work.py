"""The jobs that put a run on its board: score an evaluation, and rank a board.

Each claims its row first, so a job that is done already, or is being done, is passed over.
"""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_noop

from bakeoff.children import programs, runs
from bakeoff.children.process import ChildFailed, Crashed, OutOfMemory, TooSlow
from bakeoff.domain import files
from bakeoff.domain.evaluation import datasets, evaluations
from bakeoff.domain.leaderboards import claims, computing
from bakeoff.domain.leaderboards.overall import computing as overall
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.errors import Invalid, Unavailable
from bakeoff.jobs.slot import GivenUp, Slot, renewing
from bakeoff.models import Evaluation
from bakeoff.queue import Queue
from scoring import InputError

# Each is safe to show to the team.
_FAILURES: dict[type[Exception], str] = {
    Crashed: gettext_noop("The scorer crashed on this run."),
    TooSlow: gettext_noop("The scorer did not finish this run in the time allowed."),
    OutOfMemory: gettext_noop("The scorer ran out of memory on this run."),
}
_OUTDATED = gettext_noop("This board's results were made by another version of the scorer.")
_NOT_INSTALLED = gettext_noop("This task's scorer is not installed on the worker.")
NOT_INSTALLABLE = gettext_noop("The scoring program's packages could not be installed.")
_STORAGE = gettext_noop("The server's file storage did not answer.")
_UNEXPECTED = gettext_noop("The server failed while scoring this run.")

log = logging.getLogger(__name__)

Job = Callable[[Slot, int], bool]


def score(slot: Slot, evaluation_id: int) -> bool:
    """Returns whether the job was this slot's to do, as every job does."""
    evaluation = evaluations.claim(evaluation_id)
    if evaluation:
        with attempting(evaluation) as is_lost:
            version, stored = evaluation.version, evaluation.file
            output = files.get(stored) if stored else evaluation.role
            call = partial(runs.score, datasets.stored(version), version.signature, output)
            size = datasets.size(version) + (stored.size if stored else 0)
            evaluations.finish(evaluation, slot.run(call, size, is_lost))
    return evaluation is not None


def rank(slot: Slot, board_id: int) -> bool:
    board = claims.claim(board_id)
    if board:
        with renewing(board):
            is_ranked = computing.rank(board_id)
        if is_ranked:  # Otherwise the lease is the pause before the next try, as after a failure.
            claims.release(board)
            overall.keep_up(scopes.around(board_id))
    return board is not None


def drain(
    slot: Slot, queues: Collection[Queue] = tuple(Queue), go_on: Callable[[], bool] = lambda: True
) -> None:
    """Do the jobs that the database holds for these queues, until none is left.

    While runs wait, ranking gets a third of the time at most.
    """
    rank_after = time.monotonic()
    while go_on():
        scored = do_one(slot, score, evaluations.next_up(queues))
        began = time.monotonic()
        if scored and began < rank_after:
            continue
        if Queue.SCORING in queues and do_one(slot, rank, claims.next_up()):
            rank_after = began + 3 * (time.monotonic() - began)
        elif not scored:
            return


def do_one(slot: Slot, job: Job, ids: Iterable[int]) -> bool:
    """Do the first of these jobs, found in the database, that is still to be had."""
    for pk in ids:
        if job(slot, pk):
            if settings.REDIS_URL:
                log.info("recovered", extra={"job": job.__name__, "id": pk})
            return True
    return False


@contextmanager
def attempting(evaluation: Evaluation) -> Iterator[threading.Event]:
    """Keep the claim while the block scores it, and end the attempt if the block fails."""
    try:
        with renewing(evaluation) as is_lost:
            yield is_lost
    except GivenUp:
        if is_lost.is_set():
            log.warning("claim lost", extra={"evaluation": evaluation.pk})
        evaluations.hand_back(evaluation)
    # During an upgrade, a newer worker or the test set's next version will take the run.
    except runs.NotInstalled:
        evaluations.postpone(evaluation, _NOT_INSTALLED, "")
    except runs.OtherVersion as theirs:
        evaluations.postpone(evaluation, _OUTDATED, f"This worker's signature is {theirs}.")
    except programs.NotInstallable as cause:
        evaluations.fail(evaluation, NOT_INSTALLABLE, str(cause))
    except Invalid as misfit:
        evaluations.fail(evaluation, str(misfit), final=True)
    except (ChildFailed, InputError) as failure:
        reason = _FAILURES.get(type(failure), _FAILURES[Crashed])
        evaluations.fail(evaluation, reason, str(failure))
    except Unavailable:
        evaluations.postpone(evaluation, _STORAGE, traceback.format_exc())
    except (OperationalError, InterfaceError):
        raise  # Nothing can be written now. The lease will run out, and the run be tried again.
    except Exception:
        log.exception("scoring failed", extra={"evaluation": evaluation.pk})
        evaluations.fail(evaluation, _UNEXPECTED, traceback.format_exc())
