"""The Celery worker."""

from collections.abc import Collection
from typing import Any

from celery import Celery, bootsteps, signals

from bakeoff.jobs.runner import Runner
from bakeoff.queue import Queue

_RECONNECT_SECONDS = 1

_runner: Runner | None = None


class _Pause(bootsteps.StartStopStep):
    """A Redis that takes connections but refuses commands would be retried in a busy loop."""

    def start(self, consumer: Any) -> None:
        if consumer.restart_count > 0:
            runner().stopping.wait(_RECONNECT_SECONDS)


def runner() -> Runner:
    if _runner is None:
        raise RuntimeError("Start workers with `bakeoff worker`.")
    return _runner


def run(app: Celery, queues: Collection[Queue]) -> int:
    """Take jobs from these queues until told to stop. Returns the exit code."""
    global _runner
    _runner = Runner(queues)
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_shutting_down.connect(lambda **_: runner().stopping.set(), weak=False)
    app.steps["consumer"].add(_Pause)
    _runner.start()
    try:
        # Threads are enough, since scorers run in the runner's child processes.
        worker = app.Worker(
            hostname=f"bakeoff@{_runner.name}",
            queues=[each.value for each in Queue if each in _runner.queues],
            pool="threads",
            concurrency=_runner.slots,
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        )
        worker.start()
        return worker.exitcode or 0
    finally:
        _runner.stop()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone when anything listens to this signal."""
