"""A freeze takes a board that does not lag as it stands, so none may rest on earlier rules."""

from typing import Any

from django.db import migrations
from django.db.models import F


def rank_again(apps: Any, schema_editor: Any) -> None:
    """Without its plug-in's definitions, a board could not be ranked, and would lag for ever."""
    boards = apps.get_model("bakeoff", "Board").objects.filter(test_set__phase__frozen_at=None)
    defined = boards.values_list("pk", "test_set__active__definitions")
    rankable = [pk for pk, definitions in defined if definitions.get("title")]
    boards.filter(pk__in=rankable).update(revision=F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0008_readings_data")]

    operations = [migrations.RunPython(rank_again, migrations.RunPython.noop)]
