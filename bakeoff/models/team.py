from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bakeoff.models.phase import new_secret
from bakeoff.models.worded import WordedText


class Team(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting", _("Waiting for approval")
        APPROVED = "approved", _("Approved")
        REJECTED = "rejected", _("Not admitted")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="teams")
    name = models.CharField(_("team name"), max_length=100)
    affiliation = models.CharField(_("affiliation"), max_length=200, blank=True)
    description = WordedText(_("system description"), max_length=10_000, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status)
    invitation = models.CharField(max_length=32, unique=True, default=new_secret)
    barred_from = models.ManyToManyField("bakeoff.Corpus", blank=True, related_name="barred_teams")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                "task",
                Lower("name"),
                name="team_name_unique",
                violation_error_message=_("Another team has that name. Choose a different one."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("team", args=[self.task.slug, self.pk])

    @property
    def is_approved(self) -> bool:
        return self.status == self.Status.APPROVED


class Membership(models.Model):
    """`task` repeats the team's, so that the database can hold a person to one team a task."""

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="memberships")
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey("bakeoff.User", models.CASCADE, related_name="memberships")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("task", "user", name="one_team_per_task")]
