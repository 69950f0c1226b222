from django.db import models

from bakeoff.models.file import StoredFile


class TestSet(models.Model):
    """One corpus's data for one phase. Every track's board shows the `active` version."""

    phase = models.ForeignKey("bakeoff.Phase", models.CASCADE, related_name="test_sets")
    corpus = models.ForeignKey("bakeoff.Corpus", models.CASCADE, related_name="test_sets")
    active = models.OneToOneField("bakeoff.Version", models.SET_NULL, null=True, related_name="+")
    #: A correction against which runs are being rescored.
    pending = models.OneToOneField("bakeoff.Version", models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["phase_id", "corpus_id"]
        constraints = [models.UniqueConstraint("phase", "corpus", name="test_set_unique")]

    def __str__(self) -> str:
        return f"{self.phase} · {self.corpus}"

    @property
    def version(self) -> "Version":
        """The active version, which is missing only inside the transaction that makes both."""
        assert self.active is not None
        return self.active


class Version(models.Model):
    """Input, gold, training data and options, fixed for good."""

    test_set = models.ForeignKey(TestSet, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)
    #: Made for a new scorer, so it takes over without waiting for an organizer.
    automatic = models.BooleanField(default=False)

    # As the organizer gave them.
    gold = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    input = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    training = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    given_options = models.JSONField(default=dict)

    # As the kind cleaned them: a `scoring.Dataset`.
    clean_gold = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    clean_input = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    clean_training = models.ForeignKey(StoredFile, models.PROTECT, related_name="+")
    options = models.JSONField(default=dict)

    scorer_version = models.PositiveIntegerField()
    signature = models.TextField()
    #: Pairs of label and value, in the kind's order.
    statistics = models.JSONField(default=list)
    #: These may quote gold, so they are for organizers alone.
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint("test_set", "number", name="version_number_unique")]
