from copy import copy
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db import models
from django.urls import reverse

from bakeoff.models.imported import Imports
from bakeoff.models.job import Job
from bakeoff.models.worded import WordedJSON
from scoring import Metric
from scoring.language import joined
from scoring.rubric import Rubric

if TYPE_CHECKING:
    from bakeoff.models import Corpus, Phase, Subtask, Track


class Place(NamedTuple):
    phase: "Phase"
    track: "Track"
    corpus: "Corpus"


class BoardQuerySet(models.QuerySet["Board"]):
    def with_related(self) -> "BoardQuerySet":
        """With all that a board's name, address and rules need."""
        return self.select_related(
            "track",
            "test_set__corpus__subtask",
            "test_set__phase__task",
            "test_set__active",
            "test_set__later",
        )


class Board(Job):
    """One phase × track × corpus. As a job, it is its own ranking."""

    test_set = models.ForeignKey("bakeoff.TestSet", models.CASCADE, related_name="boards")
    track = models.ForeignKey("bakeoff.Track", models.CASCADE, related_name="boards")
    #: Raised by every change that bears on the ranking, which lags until `ranked_revision` follows.
    revision = models.PositiveBigIntegerField(default=1)
    ranked_revision = models.PositiveBigIntegerField(default=0)
    #: The `current_terms` under which it was last ranked. A freeze makes them final.
    terms = WordedJSON(default=dict)

    objects = BoardQuerySet.as_manager()

    class Meta:
        ordering = ["test_set__phase_id", "track_id", "test_set__corpus_id"]
        constraints = [models.UniqueConstraint("test_set", "track", name="board_unique")]

    def __str__(self) -> str:
        return joined(" · ", self.place)

    def get_absolute_url(self) -> str:
        return reverse("board", args=self.slugs)

    @property
    def phase(self) -> "Phase":
        return self.test_set.phase

    @property
    def corpus(self) -> "Corpus":
        return self.test_set.corpus

    @property
    def slugs(self) -> list[str]:
        """Task, phase, track and corpus, as routes take them."""
        return [self.phase.task.slug, self.phase.slug, self.track.slug, self.corpus.slug]

    def current_terms(self) -> dict[str, Any]:
        """What a ranking made now would state about itself."""
        if self.phase.is_frozen:
            return self.terms
        subtask = self.corpus.subtask
        return {
            "metric": subtask.ranking_metric,
            "significance": subtask.significance,
            "subtask": subtask.name,
            "phase": self.phase.name,
            "track": self.track.name,
            "track_kind": self.track.kind,
            "corpus": self.corpus.name,
            "overall": self.corpus.overall,
            **({"imported": self.test_set.imported} if self.test_set.imported else {}),
        }

    @property
    def ranked_terms(self) -> dict[str, Any]:
        """Those of the rows that it shows."""
        return self.terms or self.current_terms()

    @property
    def place(self) -> Place:
        """Its phase, track and corpus, to show. On a frozen board they are as they were then."""
        if not self.phase.is_frozen:
            return Place(self.phase, self.track, self.corpus)
        place = Place(copy(self.phase), copy(self.track), copy(self.corpus))
        for part in place._fields:
            getattr(place, part).name = self.terms[part]
        place.track.kind = self.terms["track_kind"]
        return place

    @property
    def subtask(self) -> "Subtask":
        """Its subtask, to show. On a frozen board it has the name that it had then."""
        subtask = copy(self.corpus.subtask)
        subtask.name = self.current_terms().get("subtask", subtask.name)
        return subtask

    @property
    def counts_overall(self) -> bool:
        """Whether its corpus is in the overall ranking. In release 1, every corpus was."""
        return self.terms.get("overall", True) if self.phase.is_frozen else self.corpus.overall

    @property
    def imports(self) -> Imports:
        """The imported columns that its rows have."""
        return Imports.shown(self.ranked_terms, self.test_set.version.rubric)

    @property
    def as_scored(self) -> "Board":
        """To read: the board by its scorer's own metric and method, as if nothing were imported."""
        if "imported" not in self.ranked_terms:
            return self
        board = copy(self)
        board.terms = {key: value for key, value in self.ranked_terms.items() if key != "imported"}
        return board

    @property
    def rubric(self) -> Rubric:
        return self.imports.joined(self.test_set.version.rubric)

    @property
    def metric(self) -> Metric:
        """The metric that its rows are ranked by, which may no longer be the subtask's."""
        return self.rubric.metric(self.imports.rank_by or self.ranked_terms["metric"])

    @property
    def method(self) -> str:
        """The significance method that its verdicts rest on."""
        column = self.imports.ranking
        return column.method if column else self.ranked_terms["significance"]

    @property
    def lags(self) -> bool:
        return self.ranked_revision < self.revision


class Ranking(models.Model):
    """One finished view of a board, so that reading it computes nothing."""

    class Runs(models.TextChoices):
        PRIMARY = "primary"
        ALL = "all"
        POST_EVALUATION = "post-evaluation"

    board = models.ForeignKey(Board, models.CASCADE, related_name="rankings")
    runs = models.CharField(max_length=20, choices=Runs)
    method = models.CharField(max_length=20)
    #: The category that it is of, if not of all the items.
    category = models.CharField(max_length=100, blank=True)
    is_default = models.BooleanField()
    #: JSON, as text: PostgreSQL's JSON type is slower to write and reorders keys.
    document = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint("board", "runs", "method", "category", name="ranking_unique")
        ]
