"""Which workers are alive."""

from datetime import timedelta

from django.db.models import QuerySet
from django.db.models.functions import Now

from bakeoff.models import Worker

_SILENCE = timedelta(seconds=15)


def beat(name: str, slots: int) -> None:
    if not Worker.objects.filter(name=name).update(seen_at=Now()):
        Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
        Worker.objects.create(name=name, slots=slots, seen_at=Now())


def leave(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def alive() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=Now() - _SILENCE)
