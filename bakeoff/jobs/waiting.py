"""How a request gets a download or an analysis: from the store, or by waiting for its build."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import IO, Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import builds
from bakeoff.domain.evaluation import workers
from bakeoff.errors import Unavailable
from bakeoff.jobs import building
from bakeoff.models import Build

#: Each holds one of the web server's threads. Neither sort of build can crowd out the other.
MOST_WAITING = {
    building.PAPER: 3,
    building.ANALYSIS: 2,
    building.RUNS: 1,
    building.TASK_RUNS: 1,
    building.STATIC_SITE: 1,
}
#: A worker of another release drops every order, since it would build something else.
_MOST_ORDERS = 5
_POLL_SECONDS = 0.1
#: After this long, no worker is taken to be coming.
_UNCLAIMED_SECONDS = 5

_places = {what: threading.Semaphore(most) for what, most in MOST_WAITING.items()}
_own_slot, _own_turn = building.new_slot(threading.Event()), threading.Lock()


def obtain(viewer: Viewer, what: str, *, patience: float, **details: Any) -> IO[bytes]:
    """The build, open at its start. Past the `patience`, in seconds, it goes on unawaited."""
    order = building.Order(
        what, details, viewer.task.slug, viewer.person.pk, viewer.previewing, get_language()
    )
    give_up = time.monotonic() + patience
    key = order.recipe().key
    if stream := builds.opened(key):
        return stream
    with _place(_places[what]):
        for _order in range(_MOST_ORDERS):
            if not _is_finished(builds.order(key, asdict(order)).pk, give_up):
                key = order.recipe().key
            if stream := builds.opened(key):
                return stream
    raise _not_yet()


def _is_finished(pk: int, give_up: float) -> bool:
    """Wait for a build. False if it was dropped, because what it was to show has changed."""
    step_in = time.monotonic() + (_UNCLAIMED_SECONDS if workers.beating().exists() else 0)
    while time.monotonic() < give_up:
        build = Build.objects.filter(pk=pk).first()
        if build is None:
            return False
        if build.error:
            raise Unavailable(build.error)
        if build.finished_at:
            return True
        if time.monotonic() < step_in or not _build_here(pk):
            time.sleep(_POLL_SECONDS)
    raise _not_yet()


def _build_here(pk: int) -> bool:
    """Do the job as a worker would, unless one holds it."""
    if not _own_turn.acquire(blocking=False):
        return False
    try:
        return building.build(_own_slot, pk)
    finally:
        _own_turn.release()


@contextmanager
def _place(places: threading.Semaphore) -> Iterator[None]:
    if not places.acquire(blocking=False):
        raise _not_yet()
    try:
        yield
    finally:
        places.release()


def _not_yet() -> Unavailable:
    return Unavailable(_("This is not ready yet. Try again in a few seconds."))
