from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.task import slug_unique_in_task
from bakeoff.models.worded import WordedLine, WordedText


class Track(models.Model):
    class Openness(models.TextChoices):
        CLOSED = "closed", _("Closed: only the corpus's training data may be used")
        OPEN = "open", _("Open: anything may be used, and is declared")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="tracks")
    slug = models.SlugField(_("short name"))
    name = WordedLine(_("name"), max_length=100)
    kind = models.CharField(_("kind"), max_length=10, choices=Openness, default=Openness.CLOSED)
    rules = WordedText(_("rules"), blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [slug_unique_in_task("track")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_closed(self) -> bool:
        return self.kind == self.Openness.CLOSED
