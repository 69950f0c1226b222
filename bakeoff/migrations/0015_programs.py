import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0014_attachments"),
    ]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="is_program",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="report",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="units",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="worker",
            name="runs_programs",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="sandbox_problem",
            field=models.TextField(blank=True),
        ),
        migrations.CreateModel(
            name="Halving",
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
                ("outcomes", models.JSONField(default=list)),
                ("finished_at", models.DateTimeField(db_index=True, null=True)),
                ("doubts", models.JSONField(default=list)),
                (
                    "evaluation",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="halving",
                        to="bakeoff.evaluation",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Program",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("options", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "file",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bakeoff.storedfile",
                    ),
                ),
                (
                    "subtask",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="programs",
                        to="bakeoff.subtask",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Trial",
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
                ("options", models.JSONField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                ("report", models.JSONField(default=dict)),
                ("packages", models.JSONField(default=list)),
                ("doubts", models.JSONField(default=list)),
                (
                    "program",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="bakeoff.program",
                    ),
                ),
                (
                    "sample",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bakeoff.storedfile",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trials",
                        to="bakeoff.version",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
