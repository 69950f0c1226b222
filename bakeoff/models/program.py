from django.db import models

from bakeoff.models.evaluation import Evaluation
from bakeoff.models.file import StoredFile
from bakeoff.models.job import Job
from bakeoff.models.worded import WordedJSON
from scoring.programs.outcome import Outcome


class Program(models.Model):
    """An organizer's scorer, as uploaded. It is in use once a subtask's options name its digest."""

    subtask = models.ForeignKey("bakeoff.Subtask", models.CASCADE, related_name="programs")
    #: Its files, as `scoring.programs.trees.pack` packs them.
    file = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    #: The `Settings` that its own files give.
    options = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class Trial(Job):
    """A program tried on a sample run. It is on no board, and all of it is for organizers alone."""

    program = models.ForeignKey(Program, models.CASCADE, related_name="trials")
    version = models.ForeignKey("bakeoff.Version", models.CASCADE, related_name="trials")
    #: With none, the gold is tried against itself.
    sample = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    #: The `Settings` that it is tried with.
    options = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)
    #: Its `outcome`, as JSON.
    report = WordedJSON(default=dict)
    #: What its requirements were resolved to, as name==version.
    packages = models.JSONField(default=list)
    #: What stands in the way of intervals.
    doubts = WordedJSON(default=list)

    class Meta:
        ordering = ["id"]

    @property
    def outcome(self) -> Outcome:
        return Outcome.from_json(self.report)

    @property
    def has_worked(self) -> bool:
        return self.finished_at is not None and not self.outcome.failure


class Halving(Job):
    """The calls of a program on parts of a scored run, which give it intervals and categories."""

    evaluation = models.OneToOneField(Evaluation, models.CASCADE, related_name="halving")
    #: The `Outcome` of each part that is done, as JSON, in the order of `scoring.programs.parts`.
    outcomes = models.JSONField(default=list)
    finished_at = models.DateTimeField(null=True, db_index=True)
    #: Why a score has no interval, or a wide one. These may quote gold.
    doubts = WordedJSON(default=list)
