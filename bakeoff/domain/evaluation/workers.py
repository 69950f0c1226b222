"""Which workers are alive."""

import os
import secrets
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from bakeoff.models import Evaluation, Worker

#: A process that has not been heard from for this long counts as dead.
SILENCE = timedelta(seconds=15)


def new_name() -> str:
    """A name for this process. In containers, host and process id alone may repeat."""
    return f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(2)}"


def beat(name: str, slots: int, *, runs_programs: bool = False, sandbox_problem: str = "") -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        programs = {"runs_programs": runs_programs, "sandbox_problem": sandbox_problem}
        Worker.objects.create(name=name, slots=slots, seen_at=Now(), **programs)


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def alive() -> QuerySet[Worker]:
    """Those that score uploads. One that takes other queues alone counts as having no slots."""
    return beating().filter(slots__gt=0)


def with_sandbox() -> QuerySet[Worker]:
    return beating().filter(runs_programs=True)


def alive_for(evaluation: Evaluation) -> QuerySet[Worker]:
    """Those that could score it."""
    return with_sandbox() if evaluation.is_program else alive()


def sandbox_problem() -> str:
    """Why no program would be run now, for organizers. It is empty if they are run."""
    if with_sandbox().exists():
        return ""
    message = _(
        "No worker can run scoring programs, so their runs wait. Ask this site's operator to "
        "install bubblewrap and start a worker that takes the “programs” queue."
    )
    causes = beating().exclude(sandbox_problem="").values_list("sandbox_problem", flat=True)
    return " ".join([message, *map(_, causes[:1])])


def alive_here() -> QuerySet[Worker]:
    """Those on this machine, or in this container, whatever their queues."""
    return beating().filter(name__startswith=f"{socket.gethostname()}:")


def beating() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - SILENCE)
