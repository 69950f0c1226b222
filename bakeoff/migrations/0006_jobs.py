from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0005_official_results_data")]

    operations = [
        migrations.RenameField("board", "ranking_until", "held_until"),
        migrations.AddField("board", "attempts", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("board", "claim", models.UUIDField(null=True)),
        migrations.CreateModel(
            name="Build",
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
                ("key", models.CharField(max_length=64, unique=True)),
                ("order", models.JSONField()),
                ("ordered_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
            ],
        ),
    ]
