"""The doorbell. Work is in the database; ringing only saves a worker from waiting for its timer.

A ring names no job, so one that is lost, late or doubled changes nothing but latency.
"""

import logging
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

if TYPE_CHECKING:
    from celery import Celery

JOB = "bakeoff.work"

log = logging.getLogger(__name__)
_listeners: list[Callable[[], object]] = []


def ring() -> None:
    """Once the current transaction commits, say that there is work. Never blocks or fails."""
    transaction.on_commit(_ring, robust=True)


def listen(listener: Callable[[], object]) -> None:
    """Have rings from this process call `listener`, in place of the broker."""
    _listeners.append(listener)


def celery_app() -> "Celery":
    """A Celery app with no result backend: with one, publishing blocks while Redis is down."""
    from celery import Celery

    app = Celery("bakeoff", broker=settings.REDIS_URL, fixups=[], set_as_current=False)
    app.conf.update(task_default_queue="bakeoff", task_ignore_result=True)
    return app


def _ring() -> None:
    for listener in _listeners:
        listener()
    if settings.REDIS_URL and not _listeners:
        _publisher().release()


@cache
def _publisher() -> threading.Semaphore:
    """Publishing has a thread of its own, so a frozen Redis cannot hold up a request."""
    rings = threading.Semaphore(0)
    threading.Thread(target=_publish, args=[rings], name="doorbell", daemon=True).start()
    return rings


def _publish(rings: threading.Semaphore) -> None:
    app = celery_app()
    impatient = {"socket_timeout": 1, "socket_connect_timeout": 1, "max_retries": 0}
    app.conf.update(task_publish_retry=False, broker_transport_options=impatient)
    while rings.acquire():
        try:
            app.send_task(JOB, ignore_result=True)
        except Exception as error:
            log.warning("the broker did not take a job", extra={"error": repr(error)})
            while rings.acquire(blocking=False):
                pass
