from datetime import datetime

from django.db import models


class Entry(models.Model):
    """One team on one board."""

    team = models.ForeignKey("bakeoff.Team", models.CASCADE, related_name="entries")
    board = models.ForeignKey("bakeoff.Board", models.CASCADE, related_name="entries")
    #: The primary run that the team picked, if it did.
    chosen = models.ForeignKey("bakeoff.Submission", models.SET_NULL, null=True, related_name="+")
    #: The one that an organizer set in the team's place, and why.
    appointed = models.ForeignKey(
        "bakeoff.Submission", models.SET_NULL, null=True, related_name="+"
    )
    appointed_reason = models.TextField(blank=True)
    #: The ids of the team's runs on all tracks of the test set, as the phase's rule preferred them
    #: at the deadline, the favourite first. They are noted before anything could change that order.
    preference = models.JSONField(default=list)
    #: When they were noted. A deadline after this makes the note void.
    noted_at = models.DateTimeField(null=True)
    #: Its primary run in the frozen results.
    official = models.ForeignKey("bakeoff.Submission", models.SET_NULL, null=True, related_name="+")
    #: The team's name in a frozen phase.
    frozen_name = models.CharField(max_length=100, blank=True)
    #: What its team's grants add up to.
    extra_runs = models.PositiveIntegerField(default=0)
    extended_until = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("team", "board", name="entry_unique")]

    @property
    def team_name(self) -> str:
        return self.frozen_name or self.team.name

    @property
    def deadline(self) -> datetime | None:
        """An extension ends when the gold is first released."""
        phase, until = self.board.phase, self.extended_until
        if phase.closes and until:
            return max(phase.closes, min(until, phase.gold_out_since or until))
        return phase.closes

    @property
    def is_settled(self) -> bool:
        """Whether its `preference` holds."""
        return self.noted_at is not None and self.is_past_deadline(self.noted_at)

    def is_past_deadline(self, at: datetime) -> bool:
        return self.deadline is not None and self.deadline < at

    def takes_runs(self, at: datetime) -> bool:
        """Whether its phase's dates, or its rule on post-evaluation runs, allow one then."""
        phase = self.board.phase
        if phase.is_frozen:
            return phase.post_evaluation
        return phase.has_opened(at) and not self.is_past_deadline(at)
