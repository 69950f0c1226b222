"""Which workers are alive."""

import os
import secrets
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from bakeoff.models import Worker

#: A process that has not been heard from for this long counts as dead.
SILENCE = timedelta(seconds=15)


def new_name() -> str:
    """A name for this process. In containers, host and process id alone may repeat."""
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"


def beat(name: str, slots: int) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        Worker.objects.create(name=name, slots=slots, seen_at=Now())


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def alive() -> QuerySet[Worker]:
    """Those that score uploads. One that takes other queues alone counts as having no slots."""
    return beating().filter(slots__gt=0)


def alive_here() -> QuerySet[Worker]:
    """Those on this machine, or in this container, whatever their queues."""
    return beating().filter(name__startswith=f"{socket.gethostname()}:")


def beating() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - SILENCE)
