"""Runs jobs in this process: inside `bakeoff serve`, or inside a Celery worker."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, LifoQueue

from django.conf import settings

from bakeoff.domain.evaluation import workers
from bakeoff.domain.setup import upgrades
from bakeoff.jobs import work
from bakeoff.jobs.sandbox import Sandbox
from bakeoff.jobs.timers import every, guarded

_SWEEP_SECONDS = 1
_BEAT_SECONDS = 4

log = logging.getLogger(__name__)


class Runner:
    """A few scoring slots, woken by a ring or by their own timer, so the broker can be down."""

    def __init__(self) -> None:
        self.name = workers.new_name()
        self.slots: int = settings.SCORING_SLOTS
        self._stopping = threading.Event()
        self._threads = ThreadPoolExecutor(self.slots + 1, "job")
        self._sandboxes = [Sandbox() for _ in range(self.slots)]
        # Last in, first out: the sandbox that worked last has the gold prepared.
        self._idle: LifoQueue[Sandbox] = LifoQueue()
        self._timers: list[threading.Thread] = []

    def start(self) -> None:
        for sandbox in self._sandboxes:
            sandbox.start()
            self._idle.put(sandbox)
        self._every(_SWEEP_SECONDS, self.wake)
        self._every(_BEAT_SECONDS, lambda: workers.beat(self.name, self.slots))
        self._every(_BEAT_SECONDS, upgrades.follow_scorers)
        log.info("worker started", extra={"worker": self.name, "slots": self.slots})

    def interrupt(self) -> None:
        """Hand back unfinished work, so that another worker can take it at once."""
        self._stopping.set()

    def stop(self) -> None:
        self.interrupt()
        for timer in self._timers:
            timer.join(5)
        self._threads.shutdown(cancel_futures=True)
        for _ in self._sandboxes:
            self._idle.get().stop()
        guarded(lambda: workers.leave(self.name))

    def wake(self) -> None:
        """Look for work in the background."""
        if not self._stopping.is_set():
            self._threads.submit(self.work)

    def work(self) -> None:
        """Work in this thread until nothing is left. Busy slots will find new work themselves."""
        try:
            sandbox = self._idle.get(timeout=0.02)
        except Empty:
            return
        try:
            guarded(lambda: work.drain(sandbox, self._stopping))
        finally:
            self._idle.put(sandbox)

    def _every(self, seconds: float, job: Callable[[], object]) -> None:
        self._timers.append(every(seconds, job, self._stopping))
