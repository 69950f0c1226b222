"""Uploads whose last byte has come, but which are no runs yet. A freeze must not overtake them.

Each process knows its own, and each web server tells the others through the database.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import inf
from threading import Lock
from weakref import WeakSet

from django.db.models.functions import Now

from bakeoff.domain.evaluation import workers
from bakeoff.models import Server

REPORT_SECONDS = 2
#: How long a freeze waits for uploads, before it is refused.
PATIENCE_SECONDS = 5

_NAME = workers.new_name()


@dataclass(frozen=True, eq=False)
class Arrival:
    task: str
    at: float


# Weak, so that a request which the server drops without a word holds up nothing.
_unchecked: WeakSet[Arrival] = WeakSet()
_lock = Lock()


def note(task: str, at: float) -> Arrival:
    """An upload to the task of this slug has arrived. Keep the result until you `forget` it."""
    arrival = Arrival(task, at)
    with _lock:
        _unchecked.add(arrival)
    return arrival


def forget(arrival: Arrival) -> None:
    with _lock:
        _unchecked.discard(arrival)


@contextmanager
def checking(task: str, at: datetime) -> Iterator[None]:
    arrival = note(task, at.timestamp())
    try:
        yield
    finally:
        forget(arrival)


def report() -> None:
    """Tell the other web servers what this one is checking. Call it before serving, then often."""
    state = {"as_of": time.time(), "oldest": _oldest(), "seen_at": Now()}
    if not Server.objects.filter(name=_NAME).update(**state):
        Server.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        Server.objects.create(name=_NAME, **state)


def leave() -> None:
    Server.objects.filter(name=_NAME).delete()


def are_checked(task: str, until: datetime) -> bool:
    """Whether every upload that came by that time, to any server, is now a run or refused."""
    alive = Server.objects.filter(seen_at__gte=Now() - workers.SILENCE).exclude(name=_NAME)
    reports = [(inf, _oldest()), *alive.values_list("as_of", "oldest")]
    return all(min(as_of, oldest.get(task, inf)) > until.timestamp() for as_of, oldest in reports)


def wait_for(task: str, until: datetime) -> None:
    """Give those uploads a moment to be checked. Hold no lock meanwhile."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not are_checked(task, until) and time.monotonic() < give_up:
        time.sleep(0.1)


def _oldest() -> dict[str, float]:
    """For each task that has any, when its oldest unchecked upload came."""
    with _lock:
        newest_first = sorted(_unchecked, key=lambda arrival: -arrival.at)
    return {arrival.task: arrival.at for arrival in newest_first}
