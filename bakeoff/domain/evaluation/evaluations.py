"""An evaluation's life: queued, claimed, then scored or failed. Only this moves it."""

import logging
from collections.abc import Collection, Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext_noop

from bakeoff import queue
from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children.runs import Scores
from bakeoff.domain import files, leases
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.writes import locked, organizing, record, text
from bakeoff.models import Board, Evaluation, Event, Submission, TestSet, Vector, Version
from bakeoff.queue import Queue
from scoring.kind import Array
from scoring.significance import bootstrap

State = Evaluation.State

ORDER = ("is_rescore", "attempts", "id")
#: By `is_rescore`.
_QUEUES = {False: Queue.SCORING, True: Queue.BULK}
PATIENCE = timedelta(minutes=30)
_LOST = gettext_noop("The worker stopped each time it tried to score this run.")

log = logging.getLogger(__name__)


def enqueue(version: Version, run: Submission, *, is_rescore: bool = False) -> Evaluation:
    evaluation = Evaluation.objects.create(version=version, submission=run, is_rescore=is_rescore)
    _send([evaluation])
    return evaluation


def enqueue_version(version: Version, roles: Iterable[str], *, is_rescore: bool) -> None:
    """Queue a new version's baseline and topline, and every run that is not frozen."""
    runs = unfrozen_runs(version.test_set).order_by("id")
    made = Evaluation.objects.bulk_create(
        [Evaluation(version=version, role=role, is_rescore=is_rescore) for role in roles]
        + [Evaluation(version=version, submission=run, is_rescore=True) for run in runs]
    )
    _send(made)


def unfrozen_runs(test_set: TestSet) -> QuerySet[Submission]:
    """The runs on a test set whose scores may still change."""
    runs = Submission.objects.filter(entry__board__test_set=test_set)
    return runs.filter(post_evaluation=test_set.phase.is_frozen)


def unfinished() -> QuerySet[Evaluation]:
    return Evaluation.objects.filter(state__in=Evaluation.UNFINISHED)


def awaited() -> QuerySet[Evaluation]:
    """What a switch of versions waits for: not those whose scorer has since been replaced."""
    newest = F("version__test_set__pending__scorer_version")
    replaced = unfinished().filter(version__scorer_version__lt=newest)
    return unfinished().exclude(pk__in=replaced)


def place_in_queue(evaluation: Evaluation) -> int | None:
    """1 for the next to be scored; None unless it is waiting."""
    if evaluation.state != State.QUEUED:
        return None
    ahead = Q(is_rescore__lt=evaluation.is_rescore) | Q(
        Q(attempts__lt=evaluation.attempts) | Q(attempts=evaluation.attempts, pk__lt=evaluation.pk),
        is_rescore=evaluation.is_rescore,
    )
    return 1 + Evaluation.objects.filter(ahead, state=State.QUEUED).count()


def next_up(queues: Collection[Queue] = tuple(Queue)) -> list[int]:
    """A few that could be claimed now, by urgency: fresh uploads, retries, then rescoring."""
    served = [is_rescore for is_rescore, each in _QUEUES.items() if each in queues]
    waiting = leases.free(unfinished()).filter(is_rescore__in=served).order_by(*ORDER)
    return list(waiting.values_list("pk", flat=True)[:5])


def claim(pk: int) -> Evaluation | None:
    """Begin an attempt, if the evaluation is unfinished and nobody holds it."""
    claimed = leases.claim(unfinished(), pk, state=State.SCORING)
    related = (
        "submission__file",
        "version__test_set__phase__task",
        "version__test_set__corpus__subtask",
    )
    evaluation = claimed and leases.held(claimed).select_related(*related).first()
    if evaluation and evaluation.attempts > leases.ATTEMPTS:
        fail(evaluation, _LOST)
        return None
    return evaluation


def hand_back(evaluation: Evaluation) -> None:
    """Give up a claim on shutting down, which costs the run no attempt."""
    leases.hand_back(evaluation, state=State.QUEUED)


def finish(evaluation: Evaluation, scores: Scores) -> None:
    """Store the scores if this attempt still holds the claim. Doing so twice changes nothing."""
    output = files.accept(scores.output, {}) if scores.output else evaluation.supplied
    replicates = dict(scores.replicates)
    for number, (_metrics, own) in enumerate(scores.categories):
        replicates |= {vectors.in_category(number, name): each for name, each in own.items()}
    rows = vectors.encode(evaluation, scores.statistics, replicates)
    intervals = _intervals(scores.replicates)
    categories = [
        {"metrics": metrics, "intervals": _intervals(own)} for metrics, own in scores.categories
    ]
    with locked(evaluation.version.test_set.phase.task_id):
        if not leases.release(
            evaluation,
            state=State.SCORED,
            metrics=scores.metrics,
            intervals=intervals,
            categories=categories,
            output=files.saved(output),
            finished_at=Now(),
            error="",
            trace="",
        ):
            log.warning("claim lost", extra={"evaluation": evaluation.pk})
            return
        Vector.objects.bulk_create(rows)
        version = evaluation.version_id
        shown_on = Board.objects.filter(Q(test_set__active=version) | Q(test_set__later=version))
        if evaluation.submission_id:
            shown_on = shown_on.filter(entries__submissions=evaluation.submission_id)
        upkeep.rank_again(pk__in=shown_on)
        if evaluation.submission_id and (board := shown_on.first()):
            Evaluation.objects.filter(pk=evaluation.pk).update(revision=board.revision)
    log.info("scored", extra={"evaluation": evaluation.pk, "run": evaluation.submission_id})


def fail(evaluation: Evaluation, error: str, trace: str = "", *, final: bool = False) -> None:
    """End an attempt badly. After the last one the run has failed, and costs no quota."""
    fields: dict[str, Any] = {"error": text(error), "trace": text(trace)}
    log.warning("attempt failed", extra={"evaluation": evaluation.pk, "error": error})
    if evaluation.attempts < leases.ATTEMPTS and not final:
        leases.try_again(evaluation, state=State.QUEUED, **fields)
        return
    with locked(evaluation.version.test_set.phase.task_id):
        if leases.release(evaluation, state=State.FAILED, finished_at=Now(), **fields):
            Submission.objects.filter(current=evaluation).exclude(
                evaluations__state=State.SCORED
            ).update(charged_to=None)


def postpone(evaluation: Evaluation, error: str, trace: str) -> None:
    """End an attempt that met an outage. It is not counted until the run has waited too long."""
    if leases.held(evaluation).filter(created_at__gt=Now() - PATIENCE).exists():
        fields = {"state": State.QUEUED, "error": text(error), "trace": text(trace)}
        leases.hand_back(evaluation, 2 * leases.PAUSE, **fields)
        log.warning("attempt postponed", extra={"evaluation": evaluation.pk, "error": error})
    else:
        fail(evaluation, error, trace)


def failed(viewer: Viewer) -> QuerySet[Evaluation]:
    """A task's failures on the versions that still matter."""
    viewer.require_organizer()
    rows = Evaluation.objects.filter(
        Q(version__test_set__active=F("version"))
        | Q(version__test_set__pending=F("version"))
        | Q(version__test_set__later=F("version")),
        version__test_set__phase__task=viewer.task,
        state=State.FAILED,
    )
    replaced = Q(submission__post_evaluation=True) & ~Q(submission__current=F("pk"))
    return rows.exclude(replaced).select_related(
        "submission__entry__team", "version__test_set__phase"
    )


def retry(viewer: Viewer, pk: int) -> None:
    """Give a failed evaluation a new set of attempts."""
    with organizing(viewer):
        for evaluation in failed(viewer).filter(pk=pk):
            test_set = evaluation.version.test_set
            if evaluation.version_id != test_set.later_id:
                require_unfrozen(evaluation.submission or test_set.phase)
            Evaluation.objects.filter(pk=pk).update(
                state=State.QUEUED, attempts=0, held_until=None, finished_at=None
            )
            record(viewer, Event.Action.RETRIED, evaluation.submission or evaluation.role)
            _send([evaluation])


def _send(evaluations: Collection[Evaluation]) -> None:
    for is_rescore, name in _QUEUES.items():
        ids = [each.pk for each in evaluations if each.is_rescore == is_rescore]
        queue.send(queue.SCORE, ids, name)


def _intervals(replicates: Mapping[str, Array]) -> dict[str, tuple[float, float]]:
    return {name: bootstrap.interval(each) for name, each in replicates.items()}
