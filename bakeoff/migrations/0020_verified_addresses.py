from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0019_loads_and_unlisted_tasks"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="require_verified_email",
            field=models.BooleanField(
                default=False, verbose_name="require a verified email address"
            ),
        ),
    ]
