from django.db import models


class Grant(models.Model):
    """More runs, more time or both, that an organizer gave a team on some boards."""

    team = models.ForeignKey("bakeoff.Team", models.CASCADE, related_name="grants")
    entries = models.ManyToManyField("bakeoff.Entry", related_name="grants")
    extra_runs = models.PositiveIntegerField(default=0)
    until = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
