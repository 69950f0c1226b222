"""Has a few child processes check what people send, while the sender waits."""

import logging
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from queue import LifoQueue
from typing import TypeVar

from django.conf import settings

from bakeoff.children import data, on_disk
from bakeoff.children.child import Limits
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.children.process import (
    ChildFailed,
    ChildProcess,
    Exiting,
    OutOfMemory,
    TooSlow,
    seconds_for,
)
from bakeoff.domain import files
from bakeoff.errors import Invalid, Unavailable
from scoring.language import gettext as _

T = TypeVar("T")

log = logging.getLogger(__name__)

_children = [ChildProcess(files.read) for _slot in range(settings.CHECK_SLOTS)]
# Last in, first out: the one that worked last has the input prepared.
_idle: LifoQueue[ChildProcess] = LifoQueue()
for _child in _children:
    _idle.put(_child)


def start() -> None:
    """Spare the first uploads the wait for a new process."""
    for child in _children:
        child.start()


def run(call: Callable[[], T], size: int, memory_mb: int = 0) -> T:
    """Do a call on `size` bytes in the next child that is free. Whatever ends it is a refusal."""
    limits = Limits(seconds_for(size), memory_mb or settings.CHECK_MEMORY_MB)
    child = _idle.get()
    try:
        return child.run(call, limits)
    except ChildFailed as failure:
        log.warning("a check failed", extra={"how": type(failure).__name__, "trace": str(failure)})
        raise Invalid(_explain(failure, limits)) from None
    except Exiting:
        message = _("The server is stopping, and nothing was counted. Try again soon.")
        raise Unavailable(message) from None
    finally:
        _idle.put(child)


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder for what a child writes."""
    with tempfile.TemporaryDirectory(prefix="bakeoff-") as folder:
        yield Path(folder)


@contextmanager
def unpacked(archive: AnyFile) -> Iterator[list[FileOnDisk]]:
    with scratch() as folder:
        yield run(partial(data.members, archive, folder), on_disk.size(archive))


def _explain(failure: ChildFailed, limits: Limits) -> str:
    if isinstance(failure, OutOfMemory):
        cause = _("Checking the file needed more than the {memory_mb} MiB of memory allowed.")
    elif isinstance(failure, TooSlow):
        cause = _("Checking the file took longer than the {seconds:.0f} seconds allowed.")
    else:
        cause = _("The file made the program that checks it crash.")
    advice = _("Check that it is the right file. If it is, tell the site's admin.")
    return cause.format(**vars(limits)) + " " + advice
