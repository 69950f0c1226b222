from django.db import models


class Worker(models.Model):
    """The heartbeat of a process that runs jobs."""

    name = models.CharField(max_length=300, unique=True)
    slots = models.PositiveSmallIntegerField()
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["name"]
