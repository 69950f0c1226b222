"""Why some of a task's runs have no interval, or a doubtful one. It is for organizers alone."""

from collections import defaultdict

from django.db.models import QuerySet

from bakeoff.access import Viewer
from bakeoff.domain.evaluation import evaluations
from bakeoff.models import Evaluation, Halving, Task


def raised(task: Task) -> QuerySet[Halving]:
    """Those on the versions that the boards show, or are about to."""
    shown = evaluations.living().filter(version__test_set__phase__task=task)
    return Halving.objects.filter(evaluation__in=shown).exclude(doubts=[])


def count(task: Task) -> int:
    """A run counts once, though a correction scores it twice."""
    run = ("evaluation__submission", "evaluation__role", "evaluation__version__test_set")
    return raised(task).order_by().values(*run).distinct().count()


def by_reason(viewer: Viewer, most: int = 200) -> list[tuple[str, list[Evaluation]]]:
    """Each reason with its runs, of the newest that have any."""
    viewer.require_organizer()
    rows = raised(viewer.task).defer("outcomes", "evaluation__report").order_by("-id")
    data = ("evaluation__version__test_set__phase", "evaluation__version__test_set__corpus")
    found = defaultdict(list)
    for halving in rows.select_related("evaluation__submission__entry__team", *data)[:most]:
        for doubt in halving.doubts:
            found[doubt].append(halving.evaluation)
    return list(found.items())
