import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0018_questions"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="unlisted",
            field=models.BooleanField(default=False, verbose_name="unlisted"),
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
                    ("loaded", "Loaded teams and runs"),
                    ("load-undone", "Undid a load"),
                    ("moved", "Moved a run"),
                    ("disqualified", "Disqualified a run"),
                    ("reinstated", "Reinstated a run"),
                    ("primary-set", "Set a team's primary run"),
                    ("primary-unset", "Undid a choice of primary run"),
                    ("scores-imported", "Imported scores"),
                    ("imports-changed", "Changed the imported scores"),
                    ("retried", "Retried scoring"),
                    ("announced", "Posted an announcement"),
                ],
                max_length=30,
            ),
        ),
        migrations.CreateModel(
            name="Load",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("claim", models.UUIDField(null=True)),
                ("held_until", models.DateTimeField(null=True)),
                ("name", models.CharField(max_length=255)),
                ("phase", models.CharField(blank=True, max_length=50)),
                ("track", models.CharField(blank=True, max_length=50)),
                ("language", models.CharField(max_length=10)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("checking", "Being checked"),
                            ("ready", "Checked, not loaded yet"),
                            ("failed", "Could not be read"),
                            ("loaded", "Loaded"),
                            ("undone", "Undone"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                ("plan", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "archive",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bakeoff.storedfile",
                    ),
                ),
                ("runs", models.ManyToManyField(related_name="loads", to="bakeoff.submission")),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="loads",
                        to="bakeoff.task",
                    ),
                ),
                ("teams", models.ManyToManyField(related_name="loads", to="bakeoff.team")),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
