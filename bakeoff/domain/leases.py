"""How every job is claimed, kept and tried again.

A worker claims a row with a conditional update, for a lease that it renews. A lease that runs out
frees the row, so a dead worker needs no clean-up. All times are the database's: workers' clocks
may disagree.
"""

import uuid
from datetime import timedelta
from typing import Any, TypeVar

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Least, Now

from bakeoff.models.job import Job

J = TypeVar("J", bound=Job)

ATTEMPTS = 3
LEASE = timedelta(seconds=15)
PAUSE = timedelta(seconds=2)
MOST_COUNTED = 100


def free(jobs: QuerySet[J]) -> QuerySet[J]:
    return jobs.filter(Q(held_until=None) | Q(held_until__lte=Now()))


def taken(jobs: QuerySet[J]) -> QuerySet[J]:
    """Those that a worker is doing now."""
    return jobs.filter(claim__isnull=False, held_until__gt=Now())


def claim(jobs: QuerySet[J], pk: int, **changes: Any) -> J | None:
    """Begin an attempt, if the row is one of these and nobody holds it."""
    token, attempts = uuid.uuid4(), Least(F("attempts") + 1, MOST_COUNTED)
    lease = {"claim": token, "attempts": attempts, "held_until": Now() + LEASE}
    is_ours = free(jobs).filter(pk=pk).update(**lease, **changes)
    return jobs.model._base_manager.filter(pk=pk, claim=token).first() if is_ours else None


def held(job: J) -> QuerySet[J]:
    """The job's row, as long as this attempt holds the claim."""
    return type(job)._base_manager.filter(pk=job.pk, claim=job.claim, claim__isnull=False)


def renew(job: Job) -> bool:
    """Extend the lease. False if this attempt no longer holds the claim."""
    return bool(held(job).update(held_until=Now() + LEASE))


def release(job: Job, pause: timedelta = timedelta(0), **changes: Any) -> bool:
    """End the attempt with these changes. Nothing happens if it no longer holds the claim."""
    # SQLite compares times as text, and writes a sum with more digits, which would sort later.
    until = Now() + pause if pause else Now()
    return bool(held(job).update(claim=None, held_until=until, **changes))


def hand_back(job: Job, pause: timedelta = timedelta(0), **changes: Any) -> bool:
    """End an attempt that does not count, as when the worker is stopping."""
    return release(job, pause, attempts=F("attempts") - 1, **changes)


def try_again(job: Job, **changes: Any) -> bool:
    """End a failed attempt. Each of the first few is followed by a longer pause."""
    return release(job, PAUSE * min(job.attempts, ATTEMPTS) ** 2, **changes)
