"""How many runs a team may still send to a board, and how often anyone may try."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.core.cache import cache
from django.utils.translation import gettext as _

from bakeoff.errors import TooMany
from bakeoff.models import Entry, Submission, User

_DAY = timedelta(hours=24)


@dataclass(frozen=True)
class Quota:
    """Runs left, where None is no limit."""

    total: int | None
    today: int | None
    #: When the rolling day next has room, if it has none now.
    frees_at: datetime | None

    @property
    def left(self) -> int | None:
        return min((each for each in (self.total, self.today) if each is not None), default=None)


def of(entry: Entry, at: datetime) -> Quota:
    return of_each([entry], at)[0]


def of_each(entries: Sequence[Entry], at: datetime) -> list[Quota]:
    """The entries' quotas, in one query. Post-evaluation runs are counted afresh."""
    charges = Submission.objects.filter(charged_to__in=[each.pk for each in entries if each.pk])
    rows = charges.order_by("received_at").values_list(
        "charged_to", "post_evaluation", "received_at"
    )
    times = defaultdict(list)
    for entry, post_evaluation, received_at in rows:
        times[entry, post_evaluation].append(received_at)
    return [_left(each, times[each.pk, each.board.phase.is_frozen], at) for each in entries]


def _left(entry: Entry, times: Sequence[datetime], at: datetime) -> Quota:
    """What is left after runs at these times. Extra runs raise both limits."""
    phase = entry.board.phase
    recent = [each for each in times if each > at - _DAY]
    total = today = frees_at = None
    if phase.runs_total is not None:
        total = max(0, phase.runs_total + entry.extra_runs - len(times))
    if phase.runs_per_day is not None:
        limit = phase.runs_per_day + entry.extra_runs
        today = max(0, limit - len(recent))
        frees_at = recent[-limit] + _DAY if limit and not today else None
    return Quota(total, today, frees_at)


def require_room(quota: Quota) -> None:
    if quota.frees_at and quota.total != 0:
        message = _(
            "Your team has used its runs for these 24 hours on this board. "
            "The next is free at {time:%Y-%m-%d %H:%M:%S} UTC."
        )
        raise TooMany(message.format(time=quota.frees_at))
    if quota.left == 0:
        raise TooMany(_("Your team has used all its runs on this board. Organizers can add more."))


def count_attempt(user: User) -> None:
    """Limit attempts by account, not address: refused files cost no quota, but do cost work."""
    key = f"uploads:{user.pk}:{int(time.time() // 60)}"
    attempts = cache.get(key, 0)
    if attempts >= settings.UPLOADS_PER_MINUTE:
        raise TooMany(_("That is too many uploads in a minute. Wait a minute and try again."))
    cache.set(key, attempts + 1, 120)
