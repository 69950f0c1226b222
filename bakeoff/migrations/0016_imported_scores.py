import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0015_programs"),
    ]

    operations = [
        migrations.AddField(
            model_name="testset",
            name="imported",
            field=models.JSONField(default=dict),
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
                    ("scores-imported", "Imported scores"),
                    ("imports-changed", "Changed the imported scores"),
                    ("retried", "Retried scoring"),
                    ("announced", "Posted an announcement"),
                ],
                max_length=30,
            ),
        ),
        migrations.CreateModel(
            name="Edition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("content", models.JSONField()),
                ("note", models.TextField()),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="editions",
                        to="bakeoff.testset",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("test_set"), models.F("number"), name="edition_number_unique"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ImportedScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("column", models.CharField(max_length=64)),
                ("category", models.CharField(blank=True, max_length=100)),
                ("subject", models.CharField(max_length=80)),
                ("value", models.FloatField()),
                ("items", models.PositiveIntegerField(null=True)),
                ("interval", models.JSONField(null=True)),
                ("replicates", models.BinaryField(null=True)),
                (
                    "test_set",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_scores",
                        to="bakeoff.testset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("test_set"),
                        models.F("column"),
                        models.F("category"),
                        models.F("subject"),
                        name="imported_score_unique",
                    )
                ],
            },
        ),
    ]
