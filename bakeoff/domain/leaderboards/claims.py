"""Which worker ranks a board that lags. One holds it at a time, under a lease that it renews."""

from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now

from bakeoff import queue
from bakeoff.models import Board

LEASE = timedelta(seconds=15)


def lagging() -> QuerySet[Board]:
    return Board.objects.filter(ranked_revision__lt=F("revision"))


def next_up() -> list[int]:
    """A few of the boards that could be claimed now, those that have waited longest."""
    longest_waiting = _free().order_by(F("ranking_until").asc(nulls_first=True))
    return list(longest_waiting.values_list("pk", flat=True)[:5])


def claim(pk: int) -> bool:
    return bool(_free().filter(pk=pk).update(ranking_until=Now() + LEASE))


def renew(pk: int) -> None:
    Board.objects.filter(pk=pk).update(ranking_until=Now() + LEASE)


def release(pk: int) -> None:
    """Changes that came while the board was being ranked are taken in by one more job."""
    Board.objects.filter(pk=pk).update(ranking_until=Now())
    queue.send(queue.RANK, lagging().filter(pk=pk).values_list("pk", flat=True))


def _free() -> QuerySet[Board]:
    return lagging().filter(Q(ranking_until=None) | Q(ranking_until__lte=Now()))
