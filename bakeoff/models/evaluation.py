from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from bakeoff.models.file import StoredFile
from bakeoff.models.job import Job
from bakeoff.models.worded import WordedJSON, WordedText
from scoring.programs.outcome import Outcome


class Evaluation(Job):
    """One run scored against one version. Baseline and topline have a role and no submission."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Queued")
        SCORING = "scoring", pgettext_lazy("state", "Scoring")
        SCORED = "scored", _("Scored")
        FAILED = "failed", _("Failed")

    class Role(models.TextChoices):
        RUN = "run", _("Run")
        BASELINE = "baseline", _("Baseline")
        TOPLINE = "topline", _("Topline")

    UNFINISHED = (State.QUEUED, State.SCORING)

    version = models.ForeignKey("bakeoff.Version", models.CASCADE, related_name="evaluations")
    submission = models.ForeignKey(
        "bakeoff.Submission", models.CASCADE, null=True, related_name="evaluations"
    )
    role = models.CharField(max_length=10, choices=Role, default=Role.RUN)
    #: What the baseline or topline wrote.
    output = models.ForeignKey("bakeoff.StoredFile", models.PROTECT, null=True, related_name="+")

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    #: Rescoring waits behind fresh uploads.
    is_rescore = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    #: The first revision of the run's board that includes the result.
    revision = models.PositiveBigIntegerField(default=0)

    metrics = models.JSONField(null=True)
    intervals = models.JSONField(default=dict)
    #: For each of its version's categories, in their order, the `metrics` and `intervals`.
    categories = models.JSONField(default=list)
    #: Why it failed, in words that are safe to show to the team.
    error = WordedText(blank=True)
    #: The traceback, which may quote gold and is for organizers alone.
    trace = models.TextField(blank=True)

    #: An organizer's program scores it, so only a worker with a sandbox may take it.
    is_program = models.BooleanField(default=False)
    #: The program's `outcome`, as JSON. It has the log and every score, the unlisted ones too.
    report = WordedJSON(default=dict)
    #: For each metric with an interval, what the last digit that the program prints is worth.
    units = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint("version", "submission", name="evaluation_unique"),
            models.UniqueConstraint(
                "version", "role", condition=Q(submission=None), name="evaluation_role_unique"
            ),
            models.CheckConstraint(
                condition=Q(role="run", submission__isnull=False)
                | (~Q(role="run") & Q(submission=None)),
                name="evaluation_run_has_submission",
            ),
        ]
        indexes = [models.Index(fields=["state", "is_rescore", "attempts", "id"], name="queue")]

    @property
    def outcome(self) -> Outcome:
        return Outcome.from_json(self.report)

    @property
    def file(self) -> StoredFile | None:
        """What is scored. A baseline or topline that its kind makes has none."""
        return self.submission.file if self.submission else self.supplied

    @property
    def supplied(self) -> StoredFile | None:
        """The run that the organizers gave as this baseline or topline."""
        return None if self.role == self.Role.RUN else getattr(self.version, self.role)


class Vector(models.Model):
    """The per-item statistics (zlib over .npy, or .npz if sparse), or replicates (raw doubles)."""

    STATISTICS = "*statistics"

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="vectors")
    #: A metric's name. Within a category, the category's number and a colon come first.
    name = models.CharField(max_length=110)
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("evaluation", "name", name="vector_unique")]
