"""What a board needs to stand by itself, and what an act needs to be undone."""

import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0003_identity"),
    ]

    operations = [
        migrations.CreateModel(
            name="Server",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=300, unique=True)),
                ("seen_at", models.DateTimeField()),
                ("as_of", models.FloatField()),
                ("oldest", models.JSONField()),
            ],
        ),
        migrations.RenameField(
            model_name="entry",
            old_name="settled",
            new_name="official",
        ),
        migrations.AddField(
            model_name="board",
            name="terms",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="corpus",
            name="proposed_training",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bakeoff.storedfile",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="appointed",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bakeoff.submission",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="appointed_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="frozen_name",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="entry",
            name="noted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="preference",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="phase",
            name="gold_out_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="phase",
            name="most_closed",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="phase",
            name="zone",
            field=models.CharField(default="UTC", max_length=64, verbose_name="time zone"),
        ),
        migrations.AddField(
            model_name="submission",
            name="barred",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="submission",
            name="move_reason",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="moved_from",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bakeoff.track",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="proposed_scoring",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="testset",
            name="later",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="bakeoff.version",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="definitions",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="version",
            name="gold_exposed",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="event",
            name="action",
            field=models.CharField(
                choices=[
                    ("created", "Created"),
                    ("edited", "Edited"),
                    ("deleted", "Deleted"),
                    ("published", "Published the task"),
                    ("exported", "Exported the task"),
                    ("organizer-added", "Added an organizer"),
                    ("organizer-removed", "Removed an organizer"),
                    ("organizer-invited", "Invited an organizer"),
                    ("member-invited", "Invited a member"),
                    ("invitation-used", "Used an invitation"),
                    ("invitation-withdrawn", "Withdrew an invitation"),
                    ("data-added", "Added data"),
                    ("data-corrected", "Started a correction"),
                    ("switched", "Switched to a new version"),
                    ("discarded", "Discarded a correction"),
                    ("released", "Changed what is released"),
                    ("froze", "Froze the results"),
                    ("team-changed", "Changed a team's status"),
                    ("member-added", "Added a member"),
                    ("member-removed", "Removed a member"),
                    ("granted", "Granted runs or time"),
                    ("grant-taken-back", "Took back a grant"),
                    ("uploaded", "Uploaded for a team"),
                    ("moved", "Moved a run"),
                    ("disqualified", "Disqualified a run"),
                    ("reinstated", "Reinstated a run"),
                    ("primary-set", "Set a team's primary run"),
                    ("primary-unset", "Undid a choice of primary run"),
                    ("retried", "Retried scoring"),
                    ("announced", "Posted an announcement"),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="phase",
            name="runs_per_day",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MaxValueValidator(1000000)],
                verbose_name="runs in 24 hours",
            ),
        ),
        migrations.AlterField(
            model_name="phase",
            name="runs_total",
            field=models.PositiveIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MaxValueValidator(1000000)],
                verbose_name="runs in total",
            ),
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extra_runs", models.PositiveIntegerField(default=0)),
                ("until", models.DateTimeField(null=True)),
                ("entries", models.ManyToManyField(related_name="grants", to="bakeoff.entry")),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="bakeoff.team",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
