"""A long-lived child process, replaced whenever a scorer crashes, hangs or runs out of memory."""

import multiprocessing
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from django.conf import settings
from django.utils.translation import gettext_noop

from bakeoff.domain.evaluation.evaluations import Scores
from bakeoff.jobs import child
from scoring import Dataset

_STARTUP_SECONDS = 60
_TICK_SECONDS = 0.25

_CRASHED = gettext_noop("The scorer crashed on this run.")
_TOO_SLOW = gettext_noop("The scorer did not finish this run in the time allowed.")
_TOO_BIG = gettext_noop("The scorer ran out of memory on this run.")
_OUTDATED = gettext_noop("This board's results were made by another version of the scorer.")
_NOT_INSTALLED = gettext_noop("This task's scorer is not installed on the worker.")


class ScoringFailed(Exception):
    """`reason` is safe to show to the team; `trace` is not. A `final` one is not tried again."""

    def __init__(self, reason: str, trace: str = "", *, final: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.trace, self.final = reason, trace, final


class OtherScorer(ScoringFailed):
    """This worker does not have the version of the scorer that the data was prepared for."""


class ScorerProcess:
    """Scores one run at a time, keeping prepared gold between runs."""

    def __init__(self) -> None:
        self._process: BaseProcess | None = None
        self._pipe: Connection
        self._is_ready = False

    def start(self) -> None:
        if self._process is not None and self._process.is_alive():
            return
        self.stop()
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        arguments = (theirs, settings.SCORING_MEMORY_MB)
        process = context.Process(target=child.serve, args=arguments, daemon=True)
        process.start()
        theirs.close()
        self._process, self._is_ready = process, False

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.join()
            self._pipe.close()

    def score(
        self, request: child.Request, dataset: Callable[[], Dataset], tick: Callable[[], None]
    ) -> Scores:
        """`tick` is called while waiting, and may raise to give up."""
        try:
            self.start()
            if not self._is_ready:
                self._receive(_STARTUP_SECONDS, tick)
                self._is_ready = True
            self._pipe.send(request)
            outcome, value = self._receive(request.seconds, tick)
            if outcome == child.NEEDS_DATA:
                self._pipe.send(dataset())
                outcome, value = self._receive(request.seconds, tick)
        except BaseException as error:
            process = self._process
            self.stop()
            if isinstance(error, EOFError | ConnectionError):
                code = process.exitcode if process else None
                raise ScoringFailed(_CRASHED, f"The process ended with code {code}.") from None
            raise
        if outcome == child.SCORED:
            return Scores(*value)
        if outcome == child.REFUSED:
            raise ScoringFailed(value, final=True)
        if outcome == child.NOT_INSTALLED:
            raise OtherScorer(_NOT_INSTALLED)
        if outcome == child.OUTDATED:
            raise OtherScorer(_OUTDATED, f"This worker's signature is {value}.")
        self.stop()
        raise ScoringFailed(_TOO_BIG if outcome == child.OUT_OF_MEMORY else _CRASHED, value or "")

    def _receive(self, seconds: float, tick: Callable[[], None]) -> tuple[str, Any]:
        deadline = time.monotonic() + seconds
        while not self._pipe.poll(_TICK_SECONDS):
            if time.monotonic() > deadline:
                raise ScoringFailed(_TOO_SLOW, f"It was stopped after {seconds:.0f} seconds.")
            tick()
        return self._pipe.recv()
