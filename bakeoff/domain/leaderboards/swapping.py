"""Acts that replace rankings in their own transaction, as a freeze and a switch must.

The boards are ranked before the lock is taken. The act goes ahead only if nothing that those
rankings rest on has changed since.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q
from django.utils import timezone

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import computing
from bakeoff.domain.leaderboards.computing import Outcome, Plan
from bakeoff.domain.leaderboards.overall import computing as overall
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.writes import acting
from bakeoff.errors import Refusal
from bakeoff.models import Entry, Evaluation

#: After so many tries, what has changed once more is ranked under the lock, so that no team can
#: hold up the act for ever.
TRIES = 4


@dataclass(frozen=True)
class _Ready:
    stamp: object
    outcome: Outcome


@contextmanager
def ranked_ahead(viewer: Viewer, plan: Callable[[], Sequence[Plan]]) -> Iterator[list[Outcome]]:
    """An act under the task's lock, with the outcomes of its plans, which it has to store.

    `plan` reads afresh and plans every board of the test sets concerned, or refuses the act. It is
    called both before the lock and under it, and only a refusal under the lock counts. The overall
    rankings follow once the lock is let go.
    """
    preconditions = list(viewer.preconditions)
    ready: dict[int, _Ready] = {}
    for tries_left in reversed(range(TRIES)):
        with suppress(Refusal):
            ready = _catch_up(_stamped(plan()), ready)
        with acting(viewer):
            wanted = _stamped(plan())
            if not tries_left or all(_stands(each, stamp, ready) for each, stamp in wanted):
                yield [each.outcome for each in _catch_up(wanted, ready).values()]
                break
            transaction.set_rollback(True)  # Leaves the form unspent.
        viewer.preconditions[:] = preconditions
    phases = {each.board.phase.pk for each, _stamp in wanted}
    for scope in scopes.among(viewer.boards().filter(test_set__phase__in=phases)):
        overall.keep_up(scope)


def _stands(plan: Plan, stamp: object, ready: Mapping[int, _Ready]) -> bool:
    return plan.board.pk in ready and ready[plan.board.pk].stamp == stamp


def _catch_up(
    wanted: Sequence[tuple[Plan, object]], ready: Mapping[int, _Ready]
) -> dict[int, _Ready]:
    """By board's id. A board that has changed keeps the verdicts of the last try."""
    found = {}
    for plan, stamp in wanted:
        pk = plan.board.pk
        if _stands(plan, stamp, ready):
            found[pk] = ready[pk]
        else:
            earlier = ready[pk].outcome.rankings if pk in ready else None
            outcome = computing.already_stored(plan) or computing.compute(plan, earlier or None)
            found[pk] = _Ready(stamp, outcome)
    return found


def _stamped(plans: Sequence[Plan]) -> list[tuple[Plan, object]]:
    """Each plan with a value that changes whenever its outcome could."""
    now = timezone.now()
    # A team's pick on one track bears on its primary run on another.
    revisions = defaultdict(list)
    for plan in plans:
        revisions[plan.board.test_set_id].append((plan.board.pk, plan.board.revision))
    # No revision is raised by a waiting version's scores and intervals, or by a deadline.
    switching = [plan for plan in plans if plan.switches]
    rows = Evaluation.objects.filter(version__in={plan.version.pk for plan in switching})
    counted = Count("pk", filter=Q(state=Evaluation.State.SCORED))
    halved = Count("halving__finished_at")
    counts = rows.values_list("version").annotate(count=counted, halved=halved)
    scored = {version: done for version, *done in counts}
    entries = Entry.objects.filter(board__in=[plan.board.pk for plan in switching])
    ended = dict(entries.filter(extended_until__lt=now).values_list("board").annotate(Count("pk")))

    def stamp(plan: Plan) -> object:
        board, version = plan.board, plan.version.pk
        deadlines = board.phase.has_closed(), board.phase.gold_out_since, ended.get(board.pk)
        return version, plan.terms, revisions[board.test_set_id], scored.get(version), deadlines

    return [(plan, stamp(plan)) for plan in plans]
