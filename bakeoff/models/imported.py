from collections.abc import Mapping
from typing import Any

from django.db import models
from django.utils.translation import gettext_noop
from pydantic import BaseModel, ConfigDict

from bakeoff.models.worded import WordedText
from scoring import Metric
from scoring.rubric import Rubric

_PER_ITEM = gettext_noop("Imported by the organizers: the mean over the items that were rated.")
_PER_RUN = gettext_noop("Imported by the organizers: one value for each run, with no interval.")


class ImportedColumn(BaseModel):
    model_config = ConfigDict(frozen=True)

    name: str
    higher_is_better: bool
    digits: int
    per_item: bool
    #: Of its values. Its `ImportedScore`s are stored under this.
    digest: str
    #: How many runs it rates.
    runs: int
    #: The number of the test set's version when it was imported, and that version's `division`.
    data_version: int
    division: str

    @property
    def metric(self) -> Metric:
        description = _PER_ITEM if self.per_item else _PER_RUN
        return Metric(self.name, self.name, description, self.higher_is_better, digits=self.digits)

    @property
    def method(self) -> str:
        return "bootstrap" if self.per_item else "none"


class Imports(BaseModel):
    """A test set's imported columns at one time."""

    model_config = ConfigDict(frozen=True)

    columns: tuple[ImportedColumn, ...] = ()
    #: The name of the one that ranks the test set's boards, if any does.
    rank_by: str = ""

    @classmethod
    def shown(cls, terms: Mapping[str, Any], rubric: Rubric) -> "Imports":
        """Those in a board's terms. A column gives way to a metric that has since got its name."""
        if "imported" not in terms:
            return NO_IMPORTS
        stored = cls.model_validate(terms["imported"])
        return stored.without(rubric.names)

    @property
    def ranking(self) -> ImportedColumn | None:
        return next((each for each in self.columns if each.name == self.rank_by), None)

    def without(self, names: set[str]) -> "Imports":
        kept = tuple(each for each in self.columns if each.name not in names)
        return Imports(columns=kept, rank_by="" if self.rank_by in names else self.rank_by)

    def joined(self, rubric: Rubric) -> Rubric:
        """The rubric with these columns, and with the only method that suits one that ranks."""
        if not self.columns:
            return rubric
        metrics = (*rubric.metrics, *(each.metric for each in self.columns))
        methods = (self.ranking.method,) if self.ranking else rubric.significance
        return rubric.model_copy(update={"metrics": metrics, "significance": methods})


NO_IMPORTS = Imports()


class Edition(models.Model):
    """One version of a test set's imported scores. Every change adds one, an undoing too."""

    test_set = models.ForeignKey("bakeoff.TestSet", models.CASCADE, related_name="editions")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    #: Its `imports`, as JSON.
    content = models.JSONField()
    #: What changed, in the words of the audit log.
    note = WordedText()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("test_set", "number", name="edition_number_unique")]

    @property
    def imports(self) -> Imports:
        return Imports.model_validate(self.content)


class ImportedScore(models.Model):
    """One run's value in an imported column. It never changes, so editions share it."""

    test_set = models.ForeignKey("bakeoff.TestSet", models.CASCADE, related_name="imported_scores")
    #: The column's digest.
    column = models.CharField(max_length=64)
    #: The category that it is of, if not of all the items.
    category = models.CharField(max_length=100, blank=True)
    #: A run's id, or the role of the baseline or topline with the digest of what that wrote.
    subject = models.CharField(max_length=80)
    value = models.FloatField()
    #: How many items it is the mean of, if the column is per item.
    items = models.PositiveIntegerField(null=True)
    interval = models.JSONField(null=True)
    #: Raw doubles, as in a `Vector`.
    replicates = models.BinaryField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "test_set", "column", "category", "subject", name="imported_score_unique"
            )
        ]
