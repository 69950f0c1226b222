from functools import cached_property

from django.db import models

from bakeoff.models.file import StoredFile
from bakeoff.models.worded import WordedJSON
from scoring.language import joined
from scoring.registry import configure, installed_kind
from scoring.rubric import Rubric, rubric_of


class TestSet(models.Model):
    """One corpus's data for one phase. Every track's board shows the `active` version."""

    phase = models.ForeignKey("bakeoff.Phase", models.CASCADE, related_name="test_sets")
    corpus = models.ForeignKey("bakeoff.Corpus", models.CASCADE, related_name="test_sets")
    active = models.OneToOneField("bakeoff.Version", models.SET_NULL, null=True, related_name="+")
    #: A correction against which runs are being rescored.
    pending = models.OneToOneField("bakeoff.Version", models.SET_NULL, null=True, related_name="+")
    #: The frozen data as a newer scorer prepared it, for post-evaluation runs alone.
    later = models.OneToOneField("bakeoff.Version", models.SET_NULL, null=True, related_name="+")
    #: The content of its latest `Edition` of imported scores, or nothing if that has no columns.
    imported = models.JSONField(default=dict)

    class Meta:
        ordering = ["phase_id", "corpus_id"]
        constraints = [models.UniqueConstraint("phase", "corpus", name="test_set_unique")]

    def __str__(self) -> str:
        return joined(" · ", [self.phase, self.corpus])

    @property
    def version(self) -> "Version":
        """The active version, which is missing only inside the transaction that makes both."""
        assert self.active is not None
        return self.active

    def version_for(self, *, post_evaluation: bool) -> "Version":
        """The version that such runs are scored against."""
        return self.later if post_evaluation and self.later else self.version


class Version(models.Model):
    """Input, gold, training data and options, fixed for good."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    #: Made for a new scorer, so it takes over without waiting for an organizer.
    automatic = models.BooleanField(default=False)

    #: Its gold has been released, here or on the site that exported it.
    gold_exposed = models.BooleanField(default=False)

    # As the organizer gave them.
    gold = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    input = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    training = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    categories = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    #: Runs that take the place of those that the kind would make.
    baseline = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    topline = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    given_options = models.JSONField(default=dict)
    #: The digests of the files inside `gold`.
    gold_members = models.JSONField(default=list)
    #: `input` is certain to tell nothing that `clean_input` does not.
    input_is_plain = models.BooleanField(default=False)
    #: Participants may download `input`. An organizer can change this.
    offers_input = models.BooleanField(default=False)

    # As the kind cleaned them: a `scoring.Dataset`.
    clean_gold = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    clean_input = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    clean_training = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    options = models.JSONField(default=dict)

    #: Each item's category, as a JSON list. It is as secret as the gold.
    clean_categories = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    #: Pairs of a category's name and its number of items, by name.
    category_sizes = models.JSONField(default=list)

    scorer_version = models.PositiveIntegerField()
    signature = models.TextField()
    #: The `rubric`, as JSON.
    definitions = models.JSONField(default=dict)
    #: Pairs of label and value, in the kind's order.
    statistics = models.JSONField(default=list)
    #: These may quote gold, so they are for organizers alone.
    notes = WordedJSON(default=list)
    #: Its first items as they were read, under a row of headings. They hold gold.
    preview = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("test_set", "number", name="version_number_unique")]

    @property
    def division(self) -> str:
        """Equal for two versions whose items fall into the same categories."""
        if self.clean_categories is None:
            return ""
        return f"{self.clean_input.sha256}:{self.clean_categories.sha256}"

    @property
    def input_is_gold(self) -> bool:
        golds = (self.gold.sha256, *self.gold_members)
        return self.input is not None and self.input.sha256 in golds

    @property
    def input_differs(self) -> bool:
        """Whether the organizer's file is anything but a second copy of the clean input."""
        return self.input is not None and self.input.sha256 != self.clean_input.sha256

    @cached_property
    def rubric(self) -> Rubric:
        """The metrics as its scorer defined them, whatever is installed now.

        One with no title has only their names: the plug-in was missing when they were first
        stored, in an upgrade from 1.0.0.
        """
        stored = Rubric.model_validate(self.definitions)
        kind = None if stored.title else installed_kind(self.test_set.corpus.subtask.kind_name)
        return rubric_of(configure(kind, self.options)) if kind else stored
