from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bakeoff.models.phase import new_secret


class Invitation(models.Model):
    """An organizer's link that lets one person into `team`, or with no team among the organizers.

    The link that a team's own members hand out is `Team.invitation`.
    """

    class State(models.TextChoices):
        OPEN = "open", _("Not used yet")
        USED = "used", _("Used")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="invitations")
    team = models.ForeignKey("bakeoff.Team", models.CASCADE, null=True, related_name="+")
    maker = models.ForeignKey("bakeoff.User", models.CASCADE, related_name="+")
    invitee = models.CharField(_("who it is for"), max_length=100)
    secret = models.CharField(max_length=32, unique=True, default=new_secret)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.secret])
