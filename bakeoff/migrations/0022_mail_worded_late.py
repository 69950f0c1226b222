from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0021_notices"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="mail",
            name="address",
        ),
        migrations.RemoveField(
            model_name="mail",
            name="body",
        ),
        migrations.RemoveField(
            model_name="mail",
            name="subject",
        ),
        migrations.AlterField(
            model_name="mail",
            name="about",
            field=models.CharField(max_length=20),
        ),
    ]
