"""The jobs themselves: score an evaluation, and rank a board.

Each claims its row first, so a job that is done already, or is being done, is passed over.
"""

import logging
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_noop

from bakeoff.domain import files
from bakeoff.domain.evaluation import datasets, evaluations
from bakeoff.domain.leaderboards import claims, computing
from bakeoff.errors import Unavailable
from bakeoff.jobs.child import Request
from bakeoff.jobs.scorer_process import OtherScorer, ScorerProcess, ScoringFailed
from bakeoff.jobs.timers import meanwhile
from bakeoff.models import Evaluation
from bakeoff.queue import Queue

_STORAGE = gettext_noop("The server's file storage did not answer.")
_UNEXPECTED = gettext_noop("The server failed while scoring this run.")

log = logging.getLogger(__name__)


class _GivenUp(Exception):
    """The worker is stopping, or another has taken over the claim."""


@dataclass(frozen=True)
class Slot:
    """What a job has to work with."""

    process: ScorerProcess
    stopping: threading.Event = field(default_factory=threading.Event)


Job = Callable[[Slot, int], bool]


def score(slot: Slot, evaluation_id: int) -> bool:
    """Returns whether the job was this slot's to do, as `rank` does."""
    evaluation = evaluations.claim(evaluation_id)
    if evaluation:
        _score(slot, evaluation)
    return evaluation is not None


def rank(slot: Slot, board_id: int) -> bool:
    if not claims.claim(board_id):
        return False
    with meanwhile(claims.LEASE.total_seconds() / 4, partial(claims.renew, board_id)):
        is_ranked = computing.rank(board_id)
    if is_ranked:  # Otherwise the lease is the pause before the next try, as after a failure.
        claims.release(board_id)
    return True


def drain(
    slot: Slot, queues: Collection[Queue] = tuple(Queue), go_on: Callable[[], bool] = lambda: True
) -> None:
    """Do the jobs that the database holds for these queues, until none is left.

    While runs wait, ranking gets a third of the time at most.
    """
    rank_after = time.monotonic()
    while go_on():
        scored = _do_one(slot, score, evaluations.next_up(queues))
        began = time.monotonic()
        if scored and began < rank_after:
            continue
        if Queue.SCORING in queues and _do_one(slot, rank, claims.next_up()):
            rank_after = began + 3 * (time.monotonic() - began)
        elif not scored:
            return


def _do_one(slot: Slot, job: Job, ids: Iterable[int]) -> bool:
    for pk in ids:
        if job(slot, pk):
            if settings.REDIS_URL:
                log.info("recovered", extra={"job": job.__name__, "id": pk})
            return True
    return False


def _score(slot: Slot, evaluation: Evaluation) -> None:
    renewed = time.monotonic()

    def tick() -> None:
        nonlocal renewed
        if slot.stopping.is_set():
            raise _GivenUp
        if time.monotonic() - renewed > evaluations.LEASE.total_seconds() / 4:
            renewed = time.monotonic()
            if not evaluations.renew(evaluation):
                log.warning("claim lost", extra={"evaluation": evaluation.pk})
                raise _GivenUp

    version = evaluation.version
    try:
        scores = slot.process.score(_request(evaluation), lambda: datasets.dataset(version), tick)
        evaluations.finish(evaluation, scores)
    except _GivenUp:
        evaluations.hand_back(evaluation)
    except OtherScorer as failure:
        # During an upgrade, a newer worker or the test set's next version will take the run.
        evaluations.postpone(evaluation, failure.reason, failure.trace)
    except ScoringFailed as failure:
        evaluations.fail(evaluation, failure.reason, failure.trace, final=failure.final)
    except Unavailable:
        evaluations.postpone(evaluation, _STORAGE, traceback.format_exc())
    except (OperationalError, InterfaceError):
        raise  # Nothing can be written now. The lease will run out, and the run be tried again.
    except Exception:
        log.exception("scoring failed", extra={"evaluation": evaluation.pk})
        evaluations.fail(evaluation, _UNEXPECTED, traceback.format_exc())


def _request(evaluation: Evaluation) -> Request:
    version, run = evaluation.version, evaluation.submission
    size = version.clean_input.size + version.clean_gold.size + version.clean_training.size
    size += run.file.size if run else 0
    return Request(
        kind=version.test_set.phase.task.kind_name,
        signature=version.signature,
        run=files.get(run.file) if run else evaluation.role,
        seconds=settings.SCORING_SECONDS * (1 + size / (2 << 20)),
    )
