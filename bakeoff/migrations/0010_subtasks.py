"""Subtasks, a corpus's own options, categories, and supplied baselines."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0009_rank_again"),
    ]

    operations = [
        migrations.AddField(
            model_name="submission",
            name="system",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.CreateModel(
            name="Subtask",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(verbose_name="short name")),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                ("kind_name", models.CharField(max_length=100, verbose_name="kind")),
                ("options", models.JSONField(blank=True, default=dict)),
                ("ranking_metric", models.CharField(max_length=100)),
                ("significance", models.CharField(max_length=20)),
                ("proposed_scoring", models.JSONField(blank=True, null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="ranking",
            name="ranking_unique",
        ),
        migrations.AddField(
            model_name="corpus",
            name="options",
            field=models.JSONField(blank=True, default=dict, verbose_name="options"),
        ),
        migrations.AddField(
            model_name="corpus",
            name="overall",
            field=models.BooleanField(default=True, verbose_name="counts in the overall ranking"),
        ),
        migrations.AddField(
            model_name="corpus",
            name="pattern",
            field=models.CharField(blank=True, max_length=200, verbose_name="file name pattern"),
        ),
        migrations.AddField(
            model_name="corpus",
            name="proposed_options",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="evaluation",
            name="categories",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="ranking",
            name="category",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="version",
            name="baseline",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bakeoff.storedfile",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="categories",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bakeoff.storedfile",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="category_sizes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="version",
            name="clean_categories",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bakeoff.storedfile",
            ),
        ),
        migrations.AddField(
            model_name="version",
            name="topline",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="bakeoff.storedfile",
            ),
        ),
        migrations.AlterField(
            model_name="vector",
            name="name",
            field=models.CharField(max_length=110),
        ),
        migrations.AddConstraint(
            model_name="ranking",
            constraint=models.UniqueConstraint(
                models.F("board"),
                models.F("runs"),
                models.F("method"),
                models.F("category"),
                name="ranking_unique",
            ),
        ),
        migrations.AddField(
            model_name="subtask",
            name="task",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="subtasks",
                to="bakeoff.task",
            ),
        ),
        migrations.AddField(
            model_name="corpus",
            name="subtask",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="corpora",
                to="bakeoff.subtask",
                verbose_name="subtask",
            ),
        ),
        migrations.AddConstraint(
            model_name="subtask",
            constraint=models.UniqueConstraint(
                models.F("task"),
                models.F("slug"),
                name="subtask_slug_unique",
                violation_error_message="That short name is in use in this task. Choose another.",
            ),
        ),
    ]
