"""Chores that a process repeats in the background."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import InterfaceError, OperationalError, close_old_connections, connections

log = logging.getLogger(__name__)


def every(seconds: float, job: Callable[[], object], stopping: threading.Event) -> threading.Thread:
    """Start a thread that does the job now, and again until `stopping` is set."""

    def repeat() -> None:
        guarded(job)
        while not stopping.wait(seconds):
            guarded(job)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    return thread


@contextmanager
def meanwhile(seconds: float, job: Callable[[], object]) -> Iterator[None]:
    """Do the job each time that the block has lasted this much longer."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            guarded(job)
        connections.close_all()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def guarded(job: Callable[[], object]) -> None:
    """No failure ends a thread. The next turn starts with a fresh connection."""
    try:
        close_old_connections()
        job()
    except (OperationalError, InterfaceError) as error:
        log.error("database unavailable", extra={"error": str(error).strip()})
        connections.close_all()
    except Exception:
        log.exception("a job failed")
        connections.close_all()
