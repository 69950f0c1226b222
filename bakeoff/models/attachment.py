from django.core.validators import URLValidator
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

web_address = URLValidator(
    ["http", "https"], message=_("Give a whole address that begins with https:// or http://.")
)


class Attachment(models.Model):
    """A file or a link that goes with a corpus. The site reads neither."""

    corpus = models.ForeignKey("bakeoff.Corpus", models.CASCADE, related_name="attachments")
    name = models.CharField(_("name"), max_length=100)
    file = models.ForeignKey(
        "bakeoff.StoredFile",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("file"),
    )
    #: It is as private as a file.
    url = models.CharField(_("link"), max_length=2000, blank=True, validators=[web_address])

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                "corpus",
                "name",
                name="attachment_name_unique",
                violation_error_message=_("This corpus already has an attachment of that name."),
            ),
            models.CheckConstraint(
                condition=Q(file=None) ^ Q(url=""),
                name="attachment_is_file_or_link",
                violation_error_message=_("Give either a file or a link."),
            ),
        ]

    def __str__(self) -> str:
        return self.name
