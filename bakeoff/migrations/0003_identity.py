"""Invitations, licence records that outlive their accounts, and the form behind each token."""

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import bakeoff.models.phase


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0002_cache"),
    ]

    operations = [
        migrations.AddField(
            model_name="acceptance",
            name="former_name",
            field=models.CharField(blank=True, max_length=150),
        ),
        migrations.AddField(
            model_name="token",
            name="origin",
            field=models.CharField(blank=True, max_length=64, null=True, unique=True),
        ),
        migrations.AlterField(
            model_name="acceptance",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="acceptances",
                to=settings.AUTH_USER_MODEL,
            ),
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
                    ("uploaded", "Uploaded for a team"),
                    ("moved", "Moved a run"),
                    ("disqualified", "Disqualified a run"),
                    ("reinstated", "Reinstated a run"),
                    ("retried", "Retried scoring"),
                    ("announced", "Posted an announcement"),
                ],
                max_length=30,
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("invitee", models.CharField(max_length=100, verbose_name="who it is for")),
                (
                    "secret",
                    models.CharField(
                        default=bakeoff.models.phase.new_secret, max_length=32, unique=True
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "Not used yet"),
                            ("used", "Used"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("expires_at", models.DateTimeField()),
                (
                    "maker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to="bakeoff.task",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.team",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
