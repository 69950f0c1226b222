"""A build's life: ordered, claimed, stored, and at last cleared away."""

import secrets
from collections.abc import Mapping
from datetime import timedelta
from itertools import accumulate
from typing import IO, Any

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext as _

from bakeoff import queue
from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain import files, leases
from bakeoff.domain.writes import text
from bakeoff.models import Build, User

MOST_KEPT = 1000
MOST_BYTES = 1 << 30
#: A failure is reported for this long, and then tried again.
FAILED_FOR = timedelta(seconds=10)
#: Nothing newer is cleared away.
FRESH = timedelta(minutes=1)
#: How long the sender of a file has to answer a question about it.
KEPT_FOR = timedelta(days=1)


def order(key: str, details: Mapping[str, Any]) -> Build:
    """The build of this key, queued if there is none yet."""
    Build.objects.filter(key=key, finished_at__lt=Now() - FAILED_FOR).exclude(error="").delete()
    defaults = {"order": details, "ordered_at": Now()}
    build, is_new = Build.objects.get_or_create(key=key, defaults=defaults)
    if is_new:
        queue.send(queue.BUILD, [build.pk], queue.Queue.BULK)
    return build


def opened(key: str) -> IO[bytes] | None:
    """What was built for this key, if it is there."""
    build = Build.objects.filter(key=key, finished_at__isnull=False, error="").first()
    if build is None:
        return None
    with files.or_refuse(_("A stored file could not be read. Try again soon.")):
        try:
            return default_storage.open(build.path)
        except FileNotFoundError:
            pass
    build.delete()
    return None


def keep(user: User, file: AnyFile) -> str:
    """Keep a file among the builds while its sender answers a question. Returns its key."""
    build = Build.objects.create(
        key=secrets.token_hex(16),
        order={"kept_for": user.pk, "name": files.own_name(file)},
        ordered_at=Now(),
        finished_at=Now(),
        size=on_disk.size(file),
    )
    files.put(build.path, file)
    clear_away()
    return build.key


def kept(user: User, key: str) -> tuple[str, IO[bytes]] | None:
    """Its name and its bytes, if it is still there."""
    found = Build.objects.filter(key=text(key), order__kept_for=user.pk).first()
    stream = found and opened(found.key)
    return (found.order["name"], stream) if found and stream else None


def unfinished() -> QuerySet[Build]:
    return Build.objects.filter(finished_at=None)


def next_up(waited: timedelta) -> list[int]:
    """A few that could be claimed now, and have waited this long."""
    waiting = leases.free(unfinished()).filter(ordered_at__lte=Now() - waited)
    return list(waiting.order_by("attempts", "pk").values_list("pk", flat=True)[:5])


def finish(build: Build, file: FileOnDisk) -> None:
    files.put(build.path, file)
    leases.release(build, finished_at=Now(), size=on_disk.size(file))


def fail(build: Build, error: str, *, final: bool = False) -> None:
    if build.attempts < leases.ATTEMPTS and not final:
        leases.try_again(build)
    else:
        leases.release(build, finished_at=Now(), error=text(error))


def clear_away() -> None:
    """Delete the oldest of those that there is no room for, and files kept in vain."""
    finished = Build.objects.exclude(finished_at=None).order_by("-finished_at")
    sizes = dict(finished.values_list("pk", "size"))
    totals = zip(sizes, accumulate(sizes.values()), strict=True)
    over = [pk for at, (pk, total) in enumerate(totals) if at >= MOST_KEPT or total > MOST_BYTES]
    unwanted = Q(pk__in=over, finished_at__lt=Now() - FRESH)
    unwanted |= Q(order__has_key="kept_for", finished_at__lt=Now() - KEPT_FOR)
    for build in Build.objects.filter(unwanted):
        default_storage.delete(build.path)
        build.delete()
