from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class Image(models.Model):
    """A picture that a task's Markdown refers to by name. It is as visible as the task."""

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="images")
    #: In lower case, and fit for an address and for a file on any disk.
    name = models.CharField(_("name"), max_length=100)
    file = models.ForeignKey(
        "bakeoff.StoredFile", models.PROTECT, related_name="+", verbose_name=_("file")
    )
    #: What its bytes were found to be, whatever its name says.
    media_type = models.CharField(max_length=20)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                "task",
                "name",
                name="image_name_unique",
                violation_error_message=_("This task already has an image of that name."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("image", args=[self.task.slug, self.name])
