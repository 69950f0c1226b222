"""An evaluation's life: queued, claimed, then scored or failed. Only this moves it."""

import logging
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce, Now
from django.utils.translation import gettext_noop

from bakeoff import queue
from bakeoff.access import Viewer, require_unfrozen
from bakeoff.children.runs import Scores
from bakeoff.domain import bulk, files, leases
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.notices import telling
from bakeoff.domain.writes import locked, organizing, record, text
from bakeoff.models import Board, Evaluation, Event, Submission, TestSet, Vector, Version
from bakeoff.queue import Queue
from scoring.language import gettext
from scoring.programs.outcome import Outcome

State = Evaluation.State

ORDER = ("is_rescore", "attempts", "id")
#: By `is_rescore`.
_QUEUES = {False: Queue.SCORING, True: Queue.BULK}
PATIENCE = timedelta(minutes=30)
#: How many of a team's runs on a board a program may fail before they cost quota.
FREE_FAILURES = 5
LOST = gettext_noop("The worker stopped each time it tried to score this run.")

log = logging.getLogger(__name__)


def enqueue(version: Version, run: Submission, *, is_rescore: bool = False) -> Evaluation:
    evaluation = _new(version, submission=run, is_rescore=is_rescore)
    evaluation.save()
    _send([evaluation])
    return evaluation


def enqueue_many(runs: Sequence[tuple[Submission, TestSet]]) -> None:
    """Queue new runs of unfrozen test sets in bulk. Like rescoring, they give way to uploads."""
    current = [_new(test_set.version, submission=run, is_rescore=True) for run, test_set in runs]
    pending = [_new(x.pending, submission=run, is_rescore=True) for run, x in runs if x.pending]
    _send(Evaluation.objects.bulk_create(current + pending))
    ids = {run.pk: each.pk for (run, _test_set), each in zip(runs, current, strict=True)}
    bulk.update_each(Submission, "current", ids)


def enqueue_version(version: Version, roles: Iterable[str], *, is_rescore: bool) -> None:
    """Queue a new version's baseline and topline, and every run that is not frozen."""
    runs = unfrozen_runs(version.test_set).order_by("id")
    made = Evaluation.objects.bulk_create(
        [_new(version, role=role, is_rescore=is_rescore) for role in roles]
        + [_new(version, submission=run, is_rescore=True) for run in runs]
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
    waiting = Evaluation.objects.filter(state=State.QUEUED, is_program=evaluation.is_program)
    return 1 + waiting.filter(ahead).count()


def next_up(queues: Collection[Queue] = tuple(Queue)) -> list[int]:
    """A few that could be claimed now, by urgency: fresh uploads, retries, then rescoring."""
    served = [is_rescore for is_rescore, each in _QUEUES.items() if each in queues]
    waiting = leases.free(unfinished()).filter(is_rescore__in=served, is_program=False)
    return list(waiting.order_by(*ORDER).values_list("pk", flat=True)[:5])


def claim(pk: int) -> Evaluation | None:
    """Begin an attempt, if the evaluation is unfinished and nobody holds it."""
    claimed = leases.claim(unfinished(), pk, state=State.SCORING)
    related = (
        "submission__file",
        "version__test_set__phase__task",
        "version__test_set__corpus__subtask",
        *(f"version__clean_{role}" for role in ("input", "gold", "training")),
    )
    evaluation = claimed and leases.held(claimed).select_related(*related).first()
    if evaluation and evaluation.attempts > leases.ATTEMPTS:
        fail(evaluation, LOST)
        return None
    return evaluation


def hand_back(evaluation: Evaluation) -> None:
    """Give up a claim on shutting down, which costs the run no attempt."""
    leases.hand_back(evaluation, state=State.QUEUED)


def finish(evaluation: Evaluation, scores: Scores, **fields: Any) -> bool:
    """Store the scores if this attempt still holds the claim. Doing so twice changes nothing."""
    output = files.accept(scores.output, {}) if scores.output else evaluation.supplied
    rows = vectors.encode(evaluation, scores.statistics, scores.replicates, scores.categories)
    fields |= vectors.summary(scores.replicates, scores.categories)
    with locked(evaluation.version.test_set.phase.task_id):
        if not leases.release(
            evaluation,
            state=State.SCORED,
            metrics=scores.metrics,
            output=files.saved(output),
            finished_at=Now(),
            error="",
            trace="",
            **fields,
        ):
            log.warning("claim lost", extra={"evaluation": evaluation.pk})
            return False
        Vector.objects.bulk_create(rows)
        shown_on = boards_of(evaluation)
        upkeep.rank_again(pk__in=shown_on)
        if evaluation.submission_id and (board := shown_on.first()):
            Evaluation.objects.filter(pk=evaluation.pk).update(revision=board.revision)
    log.info("scored", extra={"evaluation": evaluation.pk, "run": evaluation.submission_id})
    return True


def boards_of(evaluation: Evaluation) -> QuerySet[Board]:
    """Those that show it."""
    version, run = evaluation.version_id, evaluation.submission_id
    boards = Board.objects.filter(Q(test_set__active=version) | Q(test_set__later=version))
    return boards.filter(entries__submissions=run) if run else boards


def fail(evaluation: Evaluation, error: str, trace: str = "", *, final: bool = False) -> None:
    """End an attempt badly. After the last one the run has failed, and costs no quota."""
    fields: dict[str, Any] = {"error": text(error), "trace": text(trace)}
    log.warning("attempt failed", extra={"evaluation": evaluation.pk, "error": error})
    if evaluation.attempts < leases.ATTEMPTS and not final:
        leases.try_again(evaluation, state=State.QUEUED, **fields)
        return
    with locked(evaluation.version.test_set.phase.task_id):
        if leases.release(evaluation, state=State.FAILED, finished_at=Now(), **fields):
            _refund(evaluation)
            telling.of_failure(evaluation)


def reject(evaluation: Evaluation, outcome: Outcome) -> None:
    """A program has failed on the run. That can probe the gold, so only a few such are free."""
    fields: dict[str, Any] = {"error": outcome.failure, "trace": "", "report": outcome.as_json()}
    log.warning("attempt failed", extra={"evaluation": evaluation.pk, "error": outcome.failure})
    with locked(evaluation.version.test_set.phase.task_id):
        is_ours = leases.release(evaluation, state=State.FAILED, finished_at=Now(), **fields)
        if is_ours and (run := evaluation.submission_id) and _free_failures(run) < FREE_FAILURES:
            _refund(evaluation)
        if is_ours:
            telling.of_failure(evaluation)


def _free_failures(run_id: int) -> int:
    """How many its team has had on the board that this run was sent to, wherever they are now."""
    runs = Submission.objects.annotate(sent_to=Coalesce("moved_from", "entry__board__track"))
    place = runs.values("entry__team", "entry__board__test_set", "sent_to").get(pk=run_id)
    rejected = Evaluation.objects.filter(report__has_key="failure").exclude(state=State.SCORED)
    return runs.filter(**place, charged_to=None, evaluations__in=rejected).distinct().count()


def _refund(evaluation: Evaluation) -> None:
    never_scored = Submission.objects.exclude(evaluations__state=State.SCORED)
    never_scored.filter(current=evaluation).update(charged_to=None)


def postpone(evaluation: Evaluation, error: str, trace: str) -> None:
    """End an attempt that met an outage. It is not counted until the run has waited too long."""
    if leases.held(evaluation).filter(created_at__gt=Now() - PATIENCE).exists():
        fields = {"state": State.QUEUED, "error": text(error), "trace": text(trace)}
        leases.hand_back(evaluation, 2 * leases.PAUSE, **fields)
        log.warning("attempt postponed", extra={"evaluation": evaluation.pk, "error": error})
    else:
        fail(evaluation, error, trace)


def living() -> QuerySet[Evaluation]:
    """Those on the versions that still matter."""
    return Evaluation.objects.filter(
        Q(version__test_set__active=F("version"))
        | Q(version__test_set__pending=F("version"))
        | Q(version__test_set__later=F("version"))
    )


def failed(viewer: Viewer) -> QuerySet[Evaluation]:
    """A task's failures."""
    viewer.require_organizer()
    rows = living().filter(version__test_set__phase__task=viewer.task, state=State.FAILED)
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
            record(
                viewer,
                Event.Action.RETRIED,
                evaluation.submission or gettext(evaluation.role.capitalize()),
            )
            _send([evaluation])


def _send(evaluations: Collection[Evaluation]) -> None:
    for is_rescore, name in _QUEUES.items():
        ids = [x.pk for x in evaluations if x.is_rescore == is_rescore and not x.is_program]
        queue.send(queue.SCORE, ids, name)
    queue.send(queue.PROGRAM, [each.pk for each in evaluations if each.is_program], Queue.PROGRAMS)


def _new(version: Version, **fields: Any) -> Evaluation:
    is_program = version.test_set.corpus.subtask.runs_program
    return Evaluation(version=version, is_program=is_program, **fields)
