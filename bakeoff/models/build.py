from django.db import models

from bakeoff.models.job import Job


class Build(Job):
    """A download or an analysis, made once and kept for a while. Any of them can be made again."""

    #: A digest of all that it is made from, so nobody is given one that is not theirs to see.
    key = models.CharField(max_length=64, unique=True)
    #: Who asked for what.
    order = models.JSONField()
    ordered_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    size = models.PositiveBigIntegerField(default=0)
    #: Why it could not be made.
    error = models.TextField(blank=True)

    @property
    def path(self) -> str:
        """Its place in the storage."""
        return f"builds/{self.pk}-{self.key}"
