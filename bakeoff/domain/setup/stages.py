"""Whether a task is running, upcoming or finished. Its phases decide."""

from django.db.models import Case, Exists, IntegerChoices, OuterRef, Q, QuerySet, When
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from bakeoff.models import Phase, Task


class Stage(IntegerChoices):
    """In the order of the home page."""

    #: A phase has opened, and one is not over yet. So is a task between two phases.
    RUNNING = 1, _("Running")
    #: No phase has opened.
    UPCOMING = 2, _("Upcoming")
    #: Every phase is over: it is frozen, or its deadline has passed.
    FINISHED = 3, pgettext_lazy("of a task", "Finished")


def with_stage(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """The tasks by stage, the newest first in each. Each has its `stage` as a number."""
    return tasks.annotate(stage=_stage()).order_by("stage", "-pk")


def of(task: Task) -> Stage:
    return Stage(Task.objects.filter(pk=task.pk).values_list(_stage(), flat=True).get())


def is_finished(task: Task) -> bool:
    return of(task) == Stage.FINISHED


def _stage() -> Case:
    now, phases = timezone.now(), Phase.objects.filter(task=OuterRef("pk"))
    is_over = Q(frozen_at__isnull=False) | Q(closes__lt=now)
    has_opened = is_over | Q(opens=None) | Q(opens__lte=now)
    return Case(
        When(~Exists(phases.filter(has_opened)), then=Stage.UPCOMING),
        When(Exists(phases.exclude(is_over)), then=Stage.RUNNING),
        default=Stage.FINISHED,
    )
