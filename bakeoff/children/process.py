"""A long-lived child process, replaced whenever a call crashes, hangs or runs out of memory."""

import atexit
import multiprocessing
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from django.conf import settings
from django.utils.translation import get_language

from bakeoff.children import child
from bakeoff.children.child import Limits, Says

T = TypeVar("T")

_STARTUP_SECONDS = 60
_TICK_SECONDS = 0.25

_running: set[BaseProcess] = set()
_starting, _exiting = threading.Lock(), threading.Event()


class ChildFailed(Exception):
    """The message may quote gold."""


class Crashed(ChildFailed):
    pass


class TooSlow(ChildFailed):
    pass


class OutOfMemory(ChildFailed):
    pass


class Exiting(Exception):
    """This process is ending, so the call was cut short through no fault of its own."""


@atexit.register  # It runs before multiprocessing's, which waits for every child.
def _end_all() -> None:
    """The web server's threads are still at work, and must start no child in place of these."""
    with _starting:
        _exiting.set()
    for process in _running.copy():
        process.kill()


def seconds_for(size: int) -> float:
    """The time allowed for work on this many bytes."""
    return settings.SCORING_SECONDS * (1 + size / (2 << 20))


class ChildProcess:
    """Carries out one call at a time. What a call has cached is there for the next."""

    def __init__(self, read: Callable[[str], bytes], *, for_reports: bool = False) -> None:
        """`read` gives the child a stored file, by its digest."""
        self._read = read
        self._for_reports = for_reports
        self._process: BaseProcess | None = None
        self._pipe: Connection
        self._is_ready = False

    def start(self) -> None:
        if self._process is not None and self._process.is_alive():
            return
        self.stop()
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        process = context.Process(target=child.serve, args=(theirs, self._for_reports))
        with _starting:
            if _exiting.is_set():
                raise Exiting
            process.start()
            _running.add(process)
        theirs.close()
        self._process, self._is_ready = process, False

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            _running.discard(process)
            process.join()
            self._pipe.close()

    def run(self, call: Callable[[], T], limits: Limits, tick: Callable[[], object] = bool) -> T:
        """Do a call that can be pickled, in this thread's language. Its refusals are raised here.

        `tick` is called while waiting, and may raise to give up.
        """
        try:
            says, value = self._converse(call, limits, tick)
        except BaseException as error:
            process = self._process
            self.stop()
            if _exiting.is_set():
                raise Exiting from None
            if isinstance(error, EOFError | ConnectionError):
                code = process.exitcode if process else None
                raise Crashed(f"The process ended with code {code}.") from None
            raise
        if says is Says.RETURNED:
            return value
        if says is Says.REFUSED:
            raise value
        self.stop()
        raise (OutOfMemory if says is Says.OUT_OF_MEMORY else Crashed)(value)

    def _converse(
        self, call: Callable[[], object], limits: Limits, tick: Callable[[], object]
    ) -> tuple[Says, Any]:
        self.start()
        if not self._is_ready:
            self._receive(_STARTUP_SECONDS, tick)
            self._is_ready = True
        self._pipe.send((call, limits, get_language()))
        says, value = self._receive(limits.seconds, tick)
        while says is Says.NEEDS_FILE:
            tick()
            self._pipe.send_bytes(self._read(value))
            says, value = self._receive(limits.seconds, tick)
        return says, value

    def _receive(self, seconds: float, tick: Callable[[], object]) -> tuple[Says, Any]:
        deadline = time.monotonic() + seconds
        while not self._pipe.poll(_TICK_SECONDS):
            if time.monotonic() > deadline:
                raise TooSlow(f"It was stopped after {seconds:.0f} seconds.")
            tick()
        return self._pipe.recv()
