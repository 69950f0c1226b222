"""The child's own side. It has no database, so killing it can lose nothing."""

import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from multiprocessing import parent_process
from multiprocessing.connection import Connection

import django
from django.conf import settings
from django.utils import translation

from bakeoff import disk
from bakeoff.errors import Refusal
from scoring import InputError, language
from scoring.errors import FieldNeeded

_pipe: Connection


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: int


class Says(Enum):
    """What the child sends, each with a value."""

    READY = auto()
    NEEDS_FILE = auto()
    RETURNED = auto()
    REFUSED = auto()
    OUT_OF_MEMORY = auto()
    CRASHED = auto()


def fetch(sha256: str) -> bytes:
    """A stored file, which the parent reads."""
    _pipe.send((Says.NEEDS_FILE, sha256))
    return _pipe.recv_bytes()


def serve(pipe: Connection, for_reports: bool) -> None:
    """Carry out calls until the parent goes away."""
    global _pipe
    _pipe = pipe
    for number in (signal.SIGINT, signal.SIGTERM):  # A parent that is stopping may still need it.
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()
    _set_up(for_reports)
    try:
        pipe.send((Says.READY, None))
        while True:
            call, limits, tongue = pipe.recv()
            with translation.override(tongue):
                pipe.send(_outcome(call, limits))
    except (EOFError, OSError):
        return


def _set_up(for_reports: bool) -> None:
    """Reports need models and templates, and give way to runs. Kinds need only translations."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "bakeoff.settings"
    settings.DATABASES = {}
    if for_reports:
        os.nice(10)
    else:
        settings.INSTALLED_APPS = []
    django.setup()
    language.use(translation.gettext)


def _outcome(call: Callable[[], object], limits: Limits) -> tuple[Says, object]:
    # The parent enforces the time. This is for a call that hangs and outlives it.
    signal.alarm(2 * int(limits.seconds) + 30)
    try:
        _limit_memory(limits.memory_mb << 20)
        return Says.RETURNED, call()
    except MemoryError:
        return Says.OUT_OF_MEMORY, ""
    except (Refusal, FieldNeeded) as refusal:
        return Says.REFUSED, refusal
    except InputError as error:  # A plug-in's own subclass might not be unpickled.
        return Says.REFUSED, InputError(str(error))
    except Exception as error:
        if disk.is_full(error):
            return Says.REFUSED, disk.refusal()
        return Says.CRASHED, traceback.format_exc()
    finally:
        _limit_memory(None)
        signal.alarm(0)


def _limit_memory(most: int | None) -> None:
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        soft = hard if most is None or 0 <= hard < most else most
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def _follow_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
