"""A mail's life: posted in the act's transaction, claimed, then sent or tried again."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from bakeoff import queue
from bakeoff.domain import leases
from bakeoff.domain.writes import locked
from bakeoff.models import Mail, Notice, Task, User
from bakeoff.queue import Queue

About = Notice.About

#: These can come by the dozen, so after one mail the next waits, and takes all that came meanwhile.
GATHERED = {About.FAILURE, About.RESCORING, About.MOVE, About.STANDING, About.BAR, About.WAITING}
#: That wait. It doubles with each mail, as does the one after a refusal, up to the longest.
FIRST_GAP = timedelta(minutes=1)
LONGEST_GAP = timedelta(minutes=30)
#: How long a mail waits for its reader to verify their address.
UNVERIFIED_WAIT = timedelta(days=1)

_Load = Mail.notices.through
_IS_LOADED = Q(about=Mail.VERIFICATION) | Exists(_Load.objects.filter(mail=OuterRef("pk")))
_IS_ADDRESSED = Q(about=Mail.VERIFICATION) | Q(
    user__in=User.objects.filter(emailaddress__verified=True)
)


def post(task: Task, about: str, notices: Sequence[Notice]) -> None:
    """Have these notices mailed. Call it under the task's lock."""
    if not (settings.HAS_MAIL and notices):
        return
    readers = {each.user_id for each in notices}
    earlier = Mail.objects.filter(task=task, about=about, user__in=readers)
    mails = {each.user_id: each for each in earlier} if about in GATHERED else {}
    new = [Mail(task=task, about=about, user_id=pk) for pk in sorted(readers - mails.keys())]
    mails |= {each.user_id: each for each in Mail.objects.bulk_create(new)}
    _Load.objects.bulk_create(_Load(mail=mails[each.user_id], notice=each) for each in notices)
    _wake(new)


def post_verification(user: User) -> None:
    """Have the link that verifies this person's address mailed, in place of any that waits."""
    if settings.HAS_MAIL:
        with transaction.atomic():
            Mail.objects.filter(user=user, about=Mail.VERIFICATION).delete()
            _wake([Mail.objects.create(user=user, about=Mail.VERIFICATION)])


def waiting() -> QuerySet[Mail]:
    """Those that have something to say, and an address to go to."""
    return Mail.objects.filter(_IS_LOADED, _IS_ADDRESSED)


def next_up() -> list[int]:
    """A few that could be claimed now. Someone is waiting for a verification, so those lead."""
    due = leases.free(waiting()).order_by(F("task").asc(nulls_first=True), "attempts", "pk")
    return list(due.values_list("pk", flat=True)[:20])


def claim(pk: int) -> Mail | None:
    return leases.claim(Mail.objects.all(), pk)


def finish(mail: Mail, done: Collection[int], *, sent: Collection[int] = ()) -> None:
    """End an attempt that is `done` with these notices, by id, of which some were `sent`."""
    with _holding(mail.task_id):
        Notice.objects.filter(pk__in=sent).update(is_mailed=True)
        _Load.objects.filter(mail=mail, notice__in=done).delete()
        if mail.about not in GATHERED:
            leases.held(mail).delete()
        elif sent:
            gap = _doubled(FIRST_GAP, mail.rounds)
            leases.release(mail, gap, attempts=0, rounds=min(mail.rounds + 1, 100))
        else:
            leases.release(mail, attempts=0)


def try_again(mail: Mail) -> None:
    leases.release(mail, _doubled(leases.PAUSE, mail.attempts - 1))


def tidy() -> None:
    """Forget the mails that have had nothing to say for a while, or nowhere to go for too long."""
    idle = Q(held_until=None) | Q(held_until__lte=Now() - FIRST_GAP)
    overdue = Q(created_at__lt=Now() - UNVERIFIED_WAIT)
    spent = Mail.objects.filter(idle, ~_IS_LOADED | (~_IS_ADDRESSED & overdue))
    for task in set(spent.values_list("task", flat=True)):
        with locked(task):
            spent.filter(task=task).delete()


def _holding(task_id: int | None) -> AbstractContextManager[None]:
    """Acts add notices to a mail under its task's lock."""
    return locked(task_id) if task_id else transaction.atomic()


def _doubled(first: timedelta, times: int) -> timedelta:
    return min(first * 2 ** min(times, 16), LONGEST_GAP)


def _wake(new: Sequence[Mail]) -> None:
    """One message is enough, since the job goes on until no mail is due."""
    queue.send(queue.MAIL, [each.pk for each in new[:1]], Queue.BULK)
