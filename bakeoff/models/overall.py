from django.db import models


class OverallRanking(models.Model):
    """One finished view of a subtask's ranking across corpora. Its boards can make it again."""

    class Runs(models.TextChoices):
        BY_TEAM = "primary"
        BY_SYSTEM = "all"

    phase = models.ForeignKey("bakeoff.Phase", models.CASCADE, related_name="+")
    track = models.ForeignKey("bakeoff.Track", models.CASCADE, related_name="+")
    subtask = models.ForeignKey("bakeoff.Subtask", models.CASCADE, related_name="+")
    runs = models.CharField(max_length=20, choices=Runs)
    #: A digest of what it is made from. It is shown only while its boards give the same.
    key = models.CharField(max_length=64)
    #: JSON, as text.
    document = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint("phase", "track", "subtask", "runs", name="overall_unique")
        ]
