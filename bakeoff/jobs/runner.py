"""Runs jobs in this process: inside `bakeoff serve`, or inside a Celery worker."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from queue import Empty, LifoQueue

from django.conf import settings

from bakeoff.domain import builds
from bakeoff.domain.evaluation import workers
from bakeoff.domain.notices import outbox, reminders
from bakeoff.domain.setup import upgrades
from bakeoff.jobs import building, loading, mailing, pools, work
from bakeoff.jobs.slot import Slot
from bakeoff.jobs.timers import every, guarded
from bakeoff.queue import Queue
from scoring.programs import sandbox

_SWEEP_SECONDS = 1
_BEAT_SECONDS = 4
_REMIND_SECONDS = 10

log = logging.getLogger(__name__)


class Runner:
    """A few slots, each of which does one job at a time.

    A job is either delivered to `run`, or found in the database by a sweep. With a broker, a sweep
    only recovers what was lost: it waits for the deliveries to pause, and gives way to the next.
    Downloads and analyses have one more slot, so that no run waits for them. Organizers' programs
    have slots of their own, and mail has a thread.
    """

    def __init__(self, queues: Collection[Queue] = tuple(Queue)) -> None:
        self.name = workers.new_name()
        self.slots: int = settings.SCORING_SLOTS
        #: Once this is set, unfinished work is handed back, for another worker to take at once.
        self.stopping = threading.Event()
        self._sandbox_problem = sandbox.problem() if Queue.PROGRAMS in queues else ""
        #: Those of the queues asked for that it can serve.
        self.queues = [x for x in queues if x != Queue.PROGRAMS or not self._sandbox_problem]
        self._pools = pools.for_programs(self.stopping) if Queue.PROGRAMS in self.queues else []
        self._delivered_at = 0.0
        self._threads = ThreadPoolExecutor(self.slots + 1, "job")
        # Last in, first out: the slot that worked last has the gold prepared.
        self._idle: LifoQueue[Slot] = LifoQueue()
        self._builder = ThreadPoolExecutor(1, "build")
        self._build_slot = building.new_slot(self.stopping)
        self._loader = ThreadPoolExecutor(1, "load")
        self.mailer = mailing.Mailer(self.stopping)
        self._timers: list[threading.Thread] = []

    def start(self) -> None:
        for _ in range(self.slots):
            slot = Slot(stopping=self.stopping)
            slot.process.start()
            self._idle.put(slot)
        self._every(_SWEEP_SECONDS, self.sweep)
        self._every(_BEAT_SECONDS, self._beat)
        self._every(_BEAT_SECONDS, upgrades.follow_scorers)
        if Queue.BULK in self.queues:
            self.mailer.start()
            self._timers.append(self.mailer)
            self._every(_REMIND_SECONDS, reminders.remind)
            self._every(_REMIND_SECONDS, outbox.tidy)
        started = {"worker": self.name, "slots": self.slots, "queues": self.queues}
        log.info("worker started", extra=started)
        if self._sandbox_problem:
            log.info("programs are not run here", extra={"reason": self._sandbox_problem})

    def stop(self) -> None:
        self.stopping.set()
        self.mailer.wake()
        for timer in self._timers:
            timer.join(5)
        self._threads.shutdown(cancel_futures=True)
        self._builder.shutdown(cancel_futures=True)
        self._loader.shutdown(cancel_futures=True)
        self._build_slot.process.stop()
        for pool in self._pools:
            pool.stop()
        for _ in range(self.slots):
            self._idle.get().process.stop()
        guarded(lambda: workers.leave(self.name))

    def run(self, job: work.Job, pk: int) -> None:
        """Do a job that the broker has delivered, in this thread."""
        self._delivered_at = time.monotonic()
        self._use(self._idle.get(), lambda slot: job(slot, pk))
        self._delivered_at = time.monotonic()

    def build(self, pk: int) -> None:
        """Take a build that the broker has delivered. It waits for its slot in the background."""
        self._builder.submit(guarded, lambda: building.build(self._build_slot, pk))

    def sweep(self) -> None:
        self.wake(Queue.PROGRAMS)
        self.wake(Queue.BULK)

    def wake(self, queue: Queue) -> None:
        """Have the slots that serve this queue look for jobs in the database, in the background."""
        if queue == Queue.PROGRAMS:
            for pool in self._pools:
                pool.wake()
            return
        if self._may_sweep():
            self._threads.submit(self._drain)
        if queue == Queue.BULK and queue in self.queues and not self.stopping.is_set():
            self._builder.submit(guarded, self._drain_builds)
            self.mailer.wake()
            self._loader.submit(guarded, lambda: loading.drain(self.stopping))

    def _beat(self) -> None:
        workers.beat(
            self.name,
            self.slots if Queue.SCORING in self.queues else 0,
            runs_programs=bool(self._pools),
            sandbox_problem=self._sandbox_problem,
        )

    def _may_sweep(self) -> bool:
        is_quiet = time.monotonic() - self._delivered_at > _SWEEP_SECONDS
        return is_quiet and not self.stopping.is_set()

    def _drain(self) -> None:
        try:
            slot = self._idle.get(timeout=0.02)
        except Empty:  # Each busy slot will be given its next job, or find it.
            return
        self._use(slot, lambda slot: work.drain(slot, self.queues, self._may_sweep))

    def _drain_builds(self) -> None:
        overdue = timedelta(seconds=_SWEEP_SECONDS if settings.REDIS_URL else 0)
        while not self.stopping.is_set():
            if not work.do_one(self._build_slot, building.build, builds.next_up(overdue)):
                return

    def _use(self, slot: Slot, job: Callable[[Slot], object]) -> None:
        try:
            guarded(lambda: self.stopping.is_set() or job(slot))
        finally:
            self._idle.put(slot)

    def _every(self, seconds: float, job: Callable[[], object]) -> None:
        self._timers.append(every(seconds, job, self.stopping))
