"""The job that makes a download or an analysis."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.utils import translation
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.children.on_disk import FileOnDisk
from bakeoff.children.process import ChildFailed, ChildProcess
from bakeoff.domain import builds, checks, files, leases
from bakeoff.errors import Forbidden, Invalid, NotFound, SignInNeeded, Unavailable
from bakeoff.jobs.slot import GivenUp, Slot, renewing
from bakeoff.models import Build, User
from bakeoff.reports import all_runs, paper, static_site, task_runs
from bakeoff.reports.comparison import errors
from bakeoff.reports.recipe import Recipe
from scoring import InputError

PAPER, ANALYSIS, RUNS = "paper", "analysis", "runs"
STATIC_SITE = "static-site"
TASK_RUNS = "task-runs"
_RECIPES: dict[str, Callable[..., Recipe[Any]]] = {
    PAPER: paper.recipe,
    STATIC_SITE: static_site.recipe,
    ANALYSIS: errors.recipe,
    RUNS: all_runs.recipe,
    TASK_RUNS: task_runs.recipe,
}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """Who asks for what, as plain data."""

    what: str
    #: The recipe's arguments.
    details: dict[str, Any]
    task: str
    user: int | None
    previewing: bool
    language: str

    def recipe(self) -> Recipe[Any]:
        """Read what it is made from, as things stand now and as that person may see them."""
        person = User.objects.filter(pk=self.user or 0).first() or AnonymousUser()
        viewer = access.task(person, self.task, preview=self.task if self.previewing else None)
        return _RECIPES[self.what](viewer, **self.details)


def new_slot(stopping: threading.Event) -> Slot:
    return Slot(ChildProcess(files.read, for_reports=True), stopping)


def build(slot: Slot, build_id: int) -> bool:
    row = leases.claim(builds.unfinished(), build_id)
    if row:
        order = Order(**row.order)
        with renewing(row) as is_lost, translation.override(order.language):
            _attempt(slot, row, order, is_lost)
        builds.clear_away()
    return row is not None


def _attempt(slot: Slot, row: Build, order: Order, is_lost: threading.Event) -> None:
    failed = _("The server could not make this. Try again soon, or tell the site's admin.")
    if row.attempts > leases.ATTEMPTS:
        builds.fail(row, failed)
        return
    try:
        recipe = order.recipe()
        if recipe.key != row.key:  # Those who wait will order what there is now.
            leases.held(row).delete()
            return
        with checks.scratch() as folder:
            file = FileOnDisk(order.what, folder / order.what)
            recipe = recipe.gathered(folder, partial(slot.go_on, is_lost))
            slot.run(partial(recipe.write, recipe.materials, file.path), recipe.size, is_lost)
            builds.finish(row, file)
        log.info("built", extra={"build": row.pk, "what": order.what})
    except (Forbidden, NotFound, SignInNeeded):
        leases.held(row).delete()
    except GivenUp:
        leases.hand_back(row)
    except (InputError, Invalid, Unavailable) as refusal:
        builds.fail(row, str(refusal), final=True)
    except (ChildFailed, OSError):
        log.exception("a build failed", extra={"build": row.pk})
        builds.fail(row, failed)
