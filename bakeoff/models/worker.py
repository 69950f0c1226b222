from django.db import models


class Worker(models.Model):
    """The heartbeat of a process that runs jobs."""

    name = models.CharField(max_length=300, unique=True)
    slots = models.PositiveSmallIntegerField()
    runs_programs = models.BooleanField(default=False)
    #: Why it cannot, if it was asked to.
    sandbox_problem = models.TextField(blank=True)
    seen_at = models.DateTimeField()

    class Meta:
        ordering = ["name"]


class Server(models.Model):
    """The heartbeat of a process that takes uploads. Times are in seconds, by its own clock."""

    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
    as_of = models.FloatField()
    #: By task's slug, when the oldest upload came that it was then still checking.
    oldest = models.JSONField()
