"""A program's run is scored whole first. Its halves and categories follow, a few at a time."""

from collections.abc import Collection
from itertools import takewhile
from typing import Any

from django.db.models import F, Min, QuerySet
from django.db.models.functions import Now

from bakeoff import queue
from bakeoff.children.programs import Turn
from bakeoff.domain import leases
from bakeoff.domain.evaluation import evaluations, vectors
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.writes import locked, text
from bakeoff.models import Evaluation, Halving, Vector, Version
from scoring.language import gettext, joined

_SUBTASK = "evaluation__version__test_set__corpus__subtask"


def enqueue(evaluation: Evaluation, twin: Evaluation | None = None) -> None:
    done = _done_by(twin, evaluation.version) if twin else []
    halving = Halving.objects.create(evaluation=evaluation, outcomes=done)
    queue.send(queue.PROGRAM, [halving.pk], queue.Queue.PROGRAMS)


def _done_by(twin: Evaluation, version: Version) -> list[dict[str, Any]]:
    """The parts that need no call again, unless the categories have changed."""
    ours = version.clean_categories
    same = Halving.objects.filter(
        evaluation=twin, evaluation__version__clean_categories__sha256=ours and ours.sha256
    )
    done = same.values_list("outcomes", flat=True).first() or []
    # A part that failed is tried again, since the new version may allow it more time.
    return list(takewhile(lambda outcome: not outcome["failure"], done))


def unfinished() -> QuerySet[Halving]:
    """Those of a version that has been replaced are left as they are."""
    return Halving.objects.filter(finished_at=None, evaluation__in=evaluations.living())


def subtasks_under_way() -> list[int]:
    return list(
        leases.taken(Halving.objects.filter(finished_at=None)).values_list(_SUBTASK, flat=True)
    )


def next_up(but: Collection[int] = ()) -> list[int]:
    """Each subtask's oldest, in turn, so that a slow program keeps no other waiting for long."""
    if not Halving.objects.filter(finished_at=None).exists():
        return []
    by_subtask = leases.free(unfinished()).exclude(**{f"{_SUBTASK}__in": but}).values(_SUBTASK)
    oldest = list(by_subtask.annotate(first=Min("pk")).values_list("first", flat=True))
    if len(oldest) < 2:
        return oldest
    in_turn = Halving.objects.filter(pk__in=oldest).order_by(F("held_until").asc(nulls_first=True))
    return list(in_turn.values_list("pk", flat=True)[:5])


def claim(pk: int) -> Halving | None:
    halving = leases.claim(Halving.objects.filter(finished_at=None), pk)
    if halving and halving.attempts > leases.ATTEMPTS:
        give_up(halving, evaluations.LOST)
        return None
    return halving


def advance(halving: Halving, turn: Turn) -> None:
    """Store the parts done, and show what follows from them, if this attempt holds the claim."""
    evaluation, found = halving.evaluation, turn.assessment
    shown = vectors.summary(found.replicates, found.categories)
    with locked(evaluation.version.test_set.phase.task_id):
        is_ours = leases.release(
            halving,
            attempts=0,
            outcomes=[each.as_json() for each in turn.outcomes],
            doubts=[text(each) for each in found.doubts],
            finished_at=Now() if turn.is_last else None,
        )
        if not is_ours:
            return
        is_new = any(getattr(evaluation, name) != value for name, value in shown.items())
        if is_new:
            Evaluation.objects.filter(pk=evaluation.pk).update(**shown, units=found.units)
            evaluation.vectors.all().delete()
            rows = vectors.encode(evaluation, None, found.replicates, found.categories)
            Vector.objects.bulk_create(rows)
        if is_new or turn.is_last:
            upkeep.rank_again(pk__in=evaluations.boards_of(evaluation))


def give_up(halving: Halving, reason: str, details: str = "") -> None:
    """End it with what it has, so that no freeze waits for ever."""
    with locked(halving.evaluation.version.test_set.phase.task_id):
        if leases.release(
            halving,
            finished_at=Now(),
            doubts=[*halving.doubts, text(joined(" ", filter(None, [gettext(reason), details])))],
        ):
            upkeep.rank_again(pk__in=evaluations.boards_of(halving.evaluation))
