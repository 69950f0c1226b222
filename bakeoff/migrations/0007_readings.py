from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bakeoff", "0006_jobs")]

    operations = [
        migrations.AddField(
            "corpus", "fields", models.JSONField(blank=True, default=dict, verbose_name="fields")
        ),
        migrations.AddField("storedfile", "choices", models.JSONField(default=dict)),
        migrations.AddField("submission", "preview", models.JSONField(default=list)),
        migrations.AddField("version", "preview", models.JSONField(default=list)),
    ]
