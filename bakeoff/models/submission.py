from typing import TYPE_CHECKING

from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.evaluation import Evaluation
from bakeoff.models.worded import WordedJSON, WordedText
from scoring import Metric

if TYPE_CHECKING:
    from bakeoff.models import Board, Team


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def with_related(self) -> "SubmissionQuerySet":
        """With all that a list of runs shows."""
        return self.select_related(
            "file",
            "current__version",
            "moved_from",
            "entry__team__task",
            "entry__board__track",
            "entry__board__test_set__active",
            "entry__board__test_set__corpus__subtask",
            "entry__board__test_set__phase__task",
        )


class Submission(models.Model):
    """An upload, which people call a run. Its file and time of arrival never change."""

    class Standing(models.TextChoices):
        COUNTED = "counted", _("Counted")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        DISQUALIFIED = "disqualified", _("Disqualified")

    entry = models.ForeignKey("bakeoff.Entry", models.PROTECT, related_name="submissions")
    #: Whose quota it uses: the entry it was sent to, or nobody's after a failure of ours.
    charged_to = models.ForeignKey(
        "bakeoff.Entry", models.PROTECT, null=True, related_name="charges"
    )
    #: Its evaluation against the active version.
    current = models.OneToOneField(Evaluation, models.SET_NULL, null=True, related_name="+")
    uploader = models.ForeignKey("bakeoff.User", models.SET_NULL, null=True, related_name="+")
    file = models.ForeignKey("bakeoff.StoredFile", models.PROTECT, related_name="+")
    received_at = models.DateTimeField()
    name = models.CharField(_("run name"), max_length=100)
    #: The name under which it was uploaded. A team's runs that share it are one system.
    system = models.CharField(max_length=100, blank=True)
    resources = WordedText(_("resources used"), max_length=5000, blank=True)
    warnings = WordedJSON(default=list)
    #: Its first items as they were read, under a row of headings.
    preview = models.JSONField(default=list)
    post_evaluation = models.BooleanField(default=False)
    standing = models.CharField(max_length=20, choices=Standing, default=Standing.COUNTED)
    #: Why it is disqualified.
    reason = WordedText(blank=True)
    #: It is disqualified only because its team is barred from the corpus.
    barred = models.BooleanField(default=False)
    #: The track that it was sent to, while an organizer has it on another, and why.
    moved_from = models.ForeignKey(
        "bakeoff.Track", models.SET_NULL, null=True, blank=True, related_name="+"
    )
    move_reason = models.TextField(blank=True)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        ordering = ["-received_at", "-id"]

    def __str__(self) -> str:
        return f"#{self.pk} {self.name}"

    def get_absolute_url(self) -> str:
        return self.team.task.address_of_run(self.pk)

    @property
    def board(self) -> "Board":
        return self.entry.board

    @property
    def team(self) -> "Team":
        return self.entry.team

    @property
    def evaluation(self) -> Evaluation:
        """The current evaluation, which is missing only inside the transaction that makes both."""
        assert self.current is not None
        return self.current

    @property
    def metric(self) -> Metric:
        """Its scorer's ranking metric, as the scorer defined it."""
        return self.evaluation.version.rubric.metric(self.board.as_scored.metric.name)

    @property
    def state(self) -> Evaluation.State:
        """A run is not called scored until its board shows it, so the two never disagree."""
        if self.evaluation.revision > self.board.ranked_revision:
            return Evaluation.State.SCORING
        return Evaluation.State(self.evaluation.state)

    @property
    def is_finished(self) -> bool:
        return self.state not in Evaluation.UNFINISHED

    @property
    def is_counted(self) -> bool:
        return self.standing == self.Standing.COUNTED

    @property
    def is_frozen(self) -> bool:
        """Whether it came before its phase's freeze, after which nothing about it changes."""
        return self.board.phase.is_frozen and not self.post_evaluation

    @property
    def is_listed(self) -> bool:
        """Whether its board has a place for it: it counts, and its team is admitted."""
        admitted = self.entry.official_id is not None if self.is_frozen else self.team.is_approved
        return self.is_counted and admitted
