from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bakeoff.models.job import Job
from bakeoff.models.worded import WordedText


class Load(Job):
    """An organizer's archive of many teams' runs. A worker checks it before anything is made."""

    class State(models.TextChoices):
        CHECKING = "checking", _("Being checked")
        READY = "ready", _("Checked, not loaded yet")
        FAILED = "failed", _("Could not be read")
        LOADED = "loaded", _("Loaded")
        UNDONE = "undone", _("Undone")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="loads")
    name = models.CharField(max_length=255)
    #: Until it has been checked. The command checks its own, and stores none.
    archive = models.ForeignKey("bakeoff.StoredFile", models.PROTECT, null=True, related_name="+")
    #: The short names of the phase and the track for the files that name none.
    phase = models.CharField(max_length=50, blank=True)
    track = models.CharField(max_length=50, blank=True)
    #: The sender's, in which its faults are worded.
    language = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    #: What the check found: see `domain/loads/plan.py`.
    plan = models.JSONField(default=dict)
    #: Why it could not be read.
    error = WordedText(blank=True)
    #: Those that it made, which undoing it removes.
    teams = models.ManyToManyField("bakeoff.Team", related_name="loads")
    runs = models.ManyToManyField("bakeoff.Submission", related_name="loads")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("load", args=[self.task.slug, self.pk])
