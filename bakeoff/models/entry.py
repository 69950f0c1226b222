from datetime import datetime

from django.db import models


class Entry(models.Model):
    """One team on one board."""

    team = models.ForeignKey("bakeoff.Team", models.CASCADE, related_name="entries")
    board = models.ForeignKey("bakeoff.Board", models.CASCADE, related_name="entries")
    #: The primary run that the team picked, if it did.
    chosen = models.ForeignKey("bakeoff.Submission", models.SET_NULL, null=True, related_name="+")
    #: The primary run as of the deadline, noted before anything that could change which is best.
    settled = models.ForeignKey("bakeoff.Submission", models.SET_NULL, null=True, related_name="+")
    extra_runs = models.PositiveIntegerField(default=0)
    extended_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("team", "board", name="entry_unique")]

    @property
    def deadline(self) -> datetime | None:
        closes = self.board.phase.closes
        return max(closes, self.extended_until) if closes and self.extended_until else closes

    def is_past_deadline(self, at: datetime) -> bool:
        return self.deadline is not None and self.deadline < at
