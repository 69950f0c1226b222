"""Drops what subtasks have taken over. PostgreSQL needs this apart from the change of the rows."""

from django.db import migrations, models

_LENGTHS = {"kind_name": 100, "ranking_metric": 100, "significance": 20}


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0011_subtasks_data")]
    operations = [
        migrations.AlterField(
            "corpus",
            "subtask",
            models.ForeignKey(
                on_delete=models.RESTRICT,
                related_name="corpora",
                to="bakeoff.subtask",
                verbose_name="subtask",
            ),
        ),
        # A blank value lets the columns come back when this is reversed.
        *(
            migrations.AlterField("task", name, models.CharField(max_length=length, blank=True))
            for name, length in _LENGTHS.items()
        ),
        *(
            migrations.RemoveField("task", name)
            for name in (*_LENGTHS, "options", "proposed_scoring")
        ),
    ]
