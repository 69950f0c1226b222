"""Stores the rankings across corpora."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0012_subtasks_required"),
    ]

    operations = [
        migrations.CreateModel(
            name="OverallRanking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "runs",
                    models.CharField(
                        choices=[("primary", "By Team"), ("all", "By System")], max_length=20
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("document", models.TextField()),
                (
                    "phase",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.phase",
                    ),
                ),
                (
                    "subtask",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.subtask",
                    ),
                ),
                (
                    "track",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.track",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("phase"),
                        models.F("track"),
                        models.F("subtask"),
                        models.F("runs"),
                        name="overall_unique",
                    )
                ],
            },
        ),
    ]
