"""Which worker ranks a board that lags. A ranking is tried until it is made."""

from django.db.models import F, QuerySet

from bakeoff import queue
from bakeoff.domain import leases
from bakeoff.models import Board


def lagging() -> QuerySet[Board]:
    return Board.objects.filter(ranked_revision__lt=F("revision"))


def next_up() -> list[int]:
    """A few of the boards that could be claimed now, those that have waited longest."""
    longest_waiting = leases.free(lagging()).order_by(F("held_until").asc(nulls_first=True))
    return list(longest_waiting.values_list("pk", flat=True)[:5])


def claim(pk: int) -> Board | None:
    return leases.claim(lagging(), pk)


def release(board: Board) -> None:
    """Changes that came while the board was being ranked are taken in by one more job."""
    leases.release(board, attempts=0)
    queue.send(queue.RANK, lagging().filter(pk=board.pk).values_list("pk", flat=True))
