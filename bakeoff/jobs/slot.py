"""What a job has to work with."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from django.conf import settings

from bakeoff.children.child import Limits
from bakeoff.children.process import ChildProcess, Exiting, seconds_for
from bakeoff.domain import files, leases
from bakeoff.jobs.timers import meanwhile
from bakeoff.models.job import Job

T = TypeVar("T")


class GivenUp(Exception):
    """The worker is stopping, or another has taken over the claim."""


@dataclass(frozen=True)
class Slot:
    """A child process, which does one job at a time."""

    process: ChildProcess = field(default_factory=lambda: ChildProcess(files.read))
    stopping: threading.Event = field(default_factory=threading.Event)

    def run(self, call: Callable[[], T], size: int, is_lost: threading.Event, more: float = 0) -> T:
        """Have the child do a call on `size` bytes, unless it comes to be of no use.

        It gets `more` seconds than that size calls for.
        """
        limits = Limits(seconds_for(size) + more, settings.SCORING_MEMORY_MB)
        try:
            return self.process.run(call, limits, partial(self.go_on, is_lost))
        except Exiting:
            raise GivenUp from None

    def go_on(self, is_lost: threading.Event) -> None:
        """Raise unless the job is still of use."""
        if self.stopping.is_set() or is_lost.is_set():
            raise GivenUp


@contextmanager
def renewing(job: Job) -> Iterator[threading.Event]:
    """Keep a claim for as long as the block lasts. The event is set if it is lost all the same."""
    is_lost = threading.Event()

    def renew() -> None:
        if not leases.renew(job):
            is_lost.set()

    with meanwhile(leases.LEASE.total_seconds() / 4, renew):
        yield is_lost
