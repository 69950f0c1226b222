"""Sends jobs to the workers. The database is the truth about each job: a message only names one.

So a message that is lost, late or doubled changes nothing but how soon its job is done.
"""

import logging
import ssl
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import StrEnum
from functools import cache, partial
from queue import Empty, PriorityQueue
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import transaction

if TYPE_CHECKING:
    from celery import Celery

# The jobs' names. Each takes the id of its row.
SCORE = "bakeoff.score"
RANK = "bakeoff.rank"
BUILD = "bakeoff.build"
#: It only wakes a worker, which checks the archives of runs that wait.
LOAD = "bakeoff.load"
#: It only wakes a worker, which picks the run, trial or halves whose turn it is.
PROGRAM = "bakeoff.program"
#: It wakes a worker too, which sends all the mail that is due.
MAIL = "bakeoff.mail"


class Queue(StrEnum):
    """The most urgent comes first."""

    #: Fresh runs, and rankings.
    SCORING = "scoring"
    #: Rescoring, downloads, analyses and mail.
    BULK = "bulk"
    #: Whatever runs an organizer's program. Only a worker with a sandbox takes it.
    PROGRAMS = "programs"


#: A job's queue, by its place in `Queue`, then its row's id and its name.
_Message = tuple[int, int, str]

log = logging.getLogger(__name__)
_listeners: list[Callable[[Queue], object]] = []


def send(job: str, ids: Iterable[int], queue: Queue = Queue.SCORING) -> None:
    """Send the job for each id once the current transaction commits. Never blocks or fails."""
    if messages := [(list(Queue).index(queue), pk, job) for pk in ids]:
        transaction.on_commit(partial(_send, queue, messages), robust=True)


def listen(listener: Callable[[Queue], object]) -> None:
    """Tell `listener` the queue of each job that this process has, in place of a broker."""
    _listeners.append(listener)


def connect(*, patience: float) -> "Celery":
    """An app on the site's broker, which waits this many seconds for an answer from it.

    It has no result backend: with one, publishing blocks while Redis is down.
    """
    from celery import Celery

    app = Celery("bakeoff", broker=settings.REDIS_URL, fixups=[], set_as_current=False)
    app.conf.update(
        task_default_queue=Queue.SCORING.value,
        task_ignore_result=True,
        broker_transport_options={
            "socket_timeout": patience,
            "socket_connect_timeout": patience,
            "queue_order_strategy": "priority",
            # The sweep recovers a dead worker's jobs, so Redis need not track who holds a message.
            # With that tracking, a worker crashes if Redis dies in the middle of a job.
            "ack_emulation": False,
        },
    )
    if settings.REDIS_URL.startswith("rediss:"):  # The URL's own ssl_ options replace these.
        app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return app


def _send(queue: Queue, messages: list[_Message]) -> None:
    for listener in _listeners:
        listener(queue)
    if settings.REDIS_URL and not _listeners:
        for message in messages:
            _outbox().put(message)


@cache
def _outbox() -> PriorityQueue[_Message]:
    """Publishing has a thread of its own, so a frozen Redis cannot hold up a request."""
    outbox: PriorityQueue[_Message] = PriorityQueue()
    threading.Thread(target=_publish, args=[outbox], name="outbox", daemon=True).start()
    return outbox


def _publish(outbox: PriorityQueue[_Message]) -> None:
    app = connect(patience=1)
    app.conf.task_publish_retry = False
    app.conf.broker_transport_options["max_retries"] = 0
    while True:
        place, pk, job = outbox.get()
        try:
            app.send_task(job, [pk], queue=list(Queue)[place].value, ignore_result=True)
        except Exception as error:
            log.warning("the broker did not take a job", extra={"error": repr(error)})
            with suppress(Empty):  # The workers will find these in the database.
                while True:
                    outbox.get_nowait()
