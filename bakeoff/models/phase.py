import secrets
from datetime import datetime

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bakeoff.models.task import slug_unique_in_task
from bakeoff.models.worded import WordedLine

#: The highest quota.
MOST_RUNS = 1_000_000


def new_secret() -> str:
    return secrets.token_urlsafe(16)


class Phase(models.Model):
    """A time window, with its quotas and its rule on who sees results."""

    class Results(models.TextChoices):
        ORGANIZERS = "organizers", _("Organizers only")
        TEAM = "team", _("Each team sees its own scores")
        PUBLIC = "public", _("Public")

    class Primary(models.TextChoices):
        LATEST = "latest", _("The latest run")
        BEST = "best", _("The best run")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="phases")
    slug = models.SlugField(_("short name"))
    name = WordedLine(_("name"), max_length=100)
    opens = models.DateTimeField(_("opens"), null=True, blank=True)
    closes = models.DateTimeField(_("closes"), null=True, blank=True)
    #: The zone in which those two are typed and shown: a name that `bakeoff.zones` knows.
    zone = models.CharField(_("time zone"), max_length=64, default="UTC")
    runs_total = models.PositiveIntegerField(
        _("runs in total"), null=True, blank=True, validators=[MaxValueValidator(MOST_RUNS)]
    )
    runs_per_day = models.PositiveIntegerField(
        _("runs in 24 hours"), null=True, blank=True, validators=[MaxValueValidator(MOST_RUNS)]
    )
    primary = models.CharField(_("default primary run"), max_length=10, choices=Primary)
    results = models.CharField(_("results"), max_length=20, choices=Results, default=Results.PUBLIC)
    anonymous = models.BooleanField(_("keep team names anonymous"), default=False)
    gold_released = models.BooleanField(_("release the gold"), default=False)
    #: When the gold was first released. Hiding it again does not make it secret.
    gold_out_since = models.DateTimeField(null=True, blank=True)
    frozen_at = models.DateTimeField(null=True, blank=True)
    post_evaluation = models.BooleanField(_("accept post-evaluation runs"), default=True)
    #: The most closed value that `results`, `anonymous` and `post_evaluation` each had before.
    most_closed = models.JSONField(default=dict, blank=True)
    #: Keys the aliases of anonymous teams, so that they match no other phase's.
    salt = models.CharField(max_length=32, default=new_secret)

    class Meta:
        ordering = ["id"]
        constraints = [
            slug_unique_in_task("phase"),
            models.CheckConstraint(
                condition=Q(opens__lt=F("closes")),
                name="phase_opens_before_closing",
                violation_error_message=_("A phase must open before it closes."),
            ),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_blind(self) -> bool:
        return self.results == self.Results.ORGANIZERS

    @property
    def is_frozen(self) -> bool:
        return self.frozen_at is not None

    def has_opened(self, at: datetime | None = None) -> bool:
        return self.opens is None or self.opens <= (at or timezone.now())

    def has_closed(self) -> bool:
        return self.closes is not None and self.closes < timezone.now()
