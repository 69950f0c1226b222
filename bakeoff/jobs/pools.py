"""Slots for organizers' programs, apart from all others, since one call may take hours."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import LifoQueue

from django.conf import settings

from bakeoff.jobs import programs
from bakeoff.jobs.slot import Slot
from bakeoff.jobs.timers import guarded
from scoring.programs import limits


class Pool:
    """Each slot claims jobs from the database until none is left. Its child starts when needed.

    It has one spare slot beyond its `size`, and tells `claim` when that alone is left.
    """

    def __init__(
        self, size: int, claim: Callable[[bool], programs.Claimed | None], stopping: threading.Event
    ) -> None:
        self._claim, self._stopping = claim, stopping
        self._slots = [Slot(stopping=stopping) for _ in range(size + 1)]
        self._threads = ThreadPoolExecutor(len(self._slots) + 1, "program")
        # Last in, first out: the slot that worked last has its child started.
        self._idle: LifoQueue[Slot] = LifoQueue()
        for slot in self._slots:
            self._idle.put(slot)
        # Whose turn it is depends on what the other slots hold, so they claim one at a time.
        self._claiming = threading.Lock()
        self._is_woken = threading.Event()

    def wake(self) -> None:
        if not self._is_woken.is_set():
            self._is_woken.set()
            with suppress(RuntimeError):  # It has stopped.
                self._threads.submit(guarded, self._drain)

    def stop(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for slot in self._slots:
            slot.process.stop()

    def _drain(self) -> None:
        while taken := self._take():
            slot, job = taken
            self.wake()
            try:
                job(slot)
            finally:
                self._idle.put(slot)

    def _take(self) -> tuple[Slot, programs.Claimed] | None:
        with self._claiming:
            self._is_woken.clear()
            idle = self._idle.qsize()
            job = self._claim(idle == 1) if idle and not self._stopping.is_set() else None
            return (self._idle.get(), job) if job else None


def for_programs(stopping: threading.Event) -> list[Pool]:
    """First scores never wait for halves or for rescoring, which have a third as many slots."""
    limits.limits(1)  # A setting that is wrong is refused now, and not for each run.
    first, later = settings.PROGRAM_SLOTS, -(-settings.PROGRAM_SLOTS // 3)
    return [Pool(first, programs.urgent, stopping), Pool(later, programs.patient, stopping)]
