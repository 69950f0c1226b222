"""The jobs themselves: score the next evaluation, and rank the boards that lag."""

import logging
import threading
import time
import traceback

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_noop

from bakeoff.domain import files
from bakeoff.domain.evaluation import datasets, evaluations
from bakeoff.domain.leaderboards import computing
from bakeoff.errors import Unavailable
from bakeoff.jobs.child import Request
from bakeoff.jobs.sandbox import OtherScorer, Sandbox, ScoringFailed
from bakeoff.models import Evaluation

_STORAGE = gettext_noop("The server's file storage did not answer.")
_UNEXPECTED = gettext_noop("The server failed while scoring this run.")

log = logging.getLogger(__name__)


class _GivenUp(Exception):
    """The worker is stopping, or another has taken over the claim."""


def drain(sandbox: Sandbox, stopping: threading.Event) -> None:
    """Work until nothing is left. While runs wait, ranking gets a third of the time at most."""
    rank_after = time.monotonic()
    while not stopping.is_set():
        scored = _score_next(sandbox, stopping)
        began = time.monotonic()
        if scored and began < rank_after:
            continue
        if computing.rank_next():
            rank_after = began + 3 * (time.monotonic() - began)
        elif not scored:
            return


def _score_next(sandbox: Sandbox, stopping: threading.Event) -> bool:
    evaluation = evaluations.claim_next()
    if evaluation is None:
        return False
    renewed = time.monotonic()

    def tick() -> None:
        nonlocal renewed
        if stopping.is_set():
            raise _GivenUp
        if time.monotonic() - renewed > evaluations.LEASE.total_seconds() / 4:
            renewed = time.monotonic()
            if not evaluations.renew(evaluation):
                log.warning("claim lost", extra={"evaluation": evaluation.pk})
                raise _GivenUp

    version = evaluation.version
    try:
        scores = sandbox.score(_request(evaluation), lambda: datasets.dataset(version), tick)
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
    return True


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
