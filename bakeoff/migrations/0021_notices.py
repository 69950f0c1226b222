import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0020_verified_addresses"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="chose_language",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="user",
            name="language",
            field=models.CharField(blank=True, default="", max_length=10),
        ),
        migrations.AddField(
            model_name="user",
            name="muted",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="user",
            name="unsubscribe_secret",
            field=models.CharField(blank=True, max_length=32, null=True, unique=True),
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
                    ("wrote", "Wrote to teams"),
                    ("letter-withdrawn", "Withdrew a letter"),
                ],
                max_length=30,
            ),
        ),
        migrations.CreateModel(
            name="Letter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=200, verbose_name="subject")),
                ("body", models.TextField(max_length=20000, verbose_name="text")),
                (
                    "takes_replies",
                    models.BooleanField(default=False, verbose_name="send replies to my address"),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="letters",
                        to="bakeoff.task",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "about",
                    models.CharField(
                        choices=[
                            ("status", "Status"),
                            ("failure", "Failure"),
                            ("rescoring", "Rescoring"),
                            ("move", "Move"),
                            ("standing", "Standing"),
                            ("bar", "Bar"),
                            ("release", "Release"),
                            ("deadline", "Deadline"),
                            ("announcement", "Announcement"),
                            ("letter", "Letter"),
                            ("waiting", "Waiting"),
                        ],
                        max_length=20,
                    ),
                ),
                ("deadline", models.DateTimeField(null=True)),
                ("was", models.CharField(blank=True, max_length=20)),
                ("is_void", models.BooleanField(default=False)),
                ("is_read", models.BooleanField(default=False)),
                ("is_mailed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "announcement",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.announcement",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.corpus",
                    ),
                ),
                (
                    "letter",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="bakeoff.letter",
                    ),
                ),
                (
                    "phase",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.phase",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.submission",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.team",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Mail",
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
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("about", models.CharField(blank=True, max_length=20)),
                ("rounds", models.PositiveSmallIntegerField(default=0)),
                ("address", models.EmailField(blank=True, max_length=254)),
                ("subject", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                (
                    "task",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="bakeoff.task",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("notices", models.ManyToManyField(related_name="mails", to="bakeoff.notice")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["user", "is_read"], name="unread"),
        ),
    ]
