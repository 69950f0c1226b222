from django.db import models


class Job(models.Model):
    """A row that stands for background work. `domain/leases.py` says how a worker holds it."""

    attempts = models.PositiveSmallIntegerField(default=0)
    #: Names the attempt that may store a result.
    claim = models.UUIDField(null=True)
    #: No worker may claim it before this: the end of a lease, or of the pause before a retry.
    held_until = models.DateTimeField(null=True)

    class Meta:
        abstract = True
