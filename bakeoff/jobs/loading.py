"""The job that checks an organizer's archive of many teams' runs."""

import logging
import threading

from django.utils import translation

from bakeoff.domain import files, leases
from bakeoff.domain.loads import checking, loads, sources
from bakeoff.errors import Invalid, Unavailable
from bakeoff.jobs.slot import GivenUp, renewing
from bakeoff.models import Load
from scoring import InputError
from scoring.language import gettext as _

log = logging.getLogger(__name__)


def drain(stopping: threading.Event) -> None:
    """Check the archives that wait, until none is left."""
    while not stopping.is_set() and any(check(pk, stopping) for pk in loads.next_up()):
        pass


def check(load_id: int, stopping: threading.Event) -> bool:
    load = leases.claim(loads.unchecked(), load_id)
    if load:
        with renewing(load) as is_lost, translation.override(load.language):
            _attempt(load, stopping, is_lost)
    return load is not None


def _attempt(load: Load, *reasons_to_stop: threading.Event) -> None:
    def tick() -> None:
        if any(each.is_set() for each in reasons_to_stop):
            raise GivenUp

    if load.attempts > leases.ATTEMPTS or load.archive is None:
        loads.fail_check(load, _("The server could not check this archive. Send it again."))
        return
    try:
        with sources.from_upload(files.get(load.archive)) as members:
            loads.finish_check(load, *checking.check(load, members, tick))
        log.info("checked", extra={"load": load.pk})
    except GivenUp:
        leases.hand_back(load)
    except (Invalid, InputError) as refusal:
        loads.fail_check(load, str(refusal))
    except Unavailable:
        leases.try_again(load)
