"""Each task becomes one subtask, `main`, which takes over its scoring settings.

Each run's system is the name that it has now.
"""

from typing import Any

from django.db import migrations
from django.db.models import F

_MOVED = ("kind_name", "options", "ranking_metric", "significance", "proposed_scoring")


def make_subtasks(apps: Any, editor: Any) -> None:
    for task in apps.get_model("bakeoff", "Task").objects.order_by("pk"):
        scoring = {name: getattr(task, name) for name in _MOVED}
        subtask = task.subtasks.create(slug="main", name=task.kind_name.capitalize(), **scoring)
        task.corpora.update(subtask=subtask)
    apps.get_model("bakeoff", "Submission").objects.update(system=F("name"))


def merge_subtasks(apps: Any, editor: Any) -> None:
    for task in apps.get_model("bakeoff", "Task").objects.all():
        (subtask,) = task.subtasks.all()
        for name in _MOVED:
            setattr(task, name, getattr(subtask, name))
        task.save()
        task.corpora.update(subtask=None)
        subtask.delete()


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0010_subtasks")]
    operations = [migrations.RunPython(make_subtasks, merge_subtasks)]
