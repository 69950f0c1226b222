import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("bakeoff", "0013_overall"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="gold_members",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="version",
            name="input_is_plain",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="version",
            name="offers_input",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, verbose_name="name")),
                (
                    "url",
                    models.CharField(
                        blank=True,
                        max_length=2000,
                        validators=[
                            django.core.validators.URLValidator(
                                ["http", "https"],
                                message="Give a whole address that begins with https:// or http://.",
                            )
                        ],
                        verbose_name="link",
                    ),
                ),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attachments",
                        to="bakeoff.corpus",
                    ),
                ),
                (
                    "file",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="bakeoff.storedfile",
                        verbose_name="file",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        models.F("corpus"),
                        models.F("name"),
                        name="attachment_name_unique",
                        violation_error_message="This corpus already has an attachment of that name.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("file", None), ("url", ""), _connector="XOR"),
                        name="attachment_is_file_or_link",
                        violation_error_message="Give either a file or a link.",
                    ),
                ],
            },
        ),
    ]
