from copy import copy
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.task import slug_unique_in_task
from bakeoff.models.worded import WordedLine, WordedText


class Corpus(models.Model):
    """A named body of data, with its training file and licence."""

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="corpora")
    subtask = models.ForeignKey(
        "bakeoff.Subtask", models.RESTRICT, related_name="corpora", verbose_name=_("subtask")
    )
    slug = models.SlugField(_("short name"))
    name = WordedLine(_("name"), max_length=100)
    description = WordedText(_("description"), blank=True)
    licence = WordedText(_("licence"), blank=True)
    #: By role, the field of records that holds it, in the files that are sent from now on.
    fields = models.JSONField(_("fields"), default=dict, blank=True)
    #: Those that go over its subtask's, and those that take their place at a correction's switch.
    options = models.JSONField(_("options"), default=dict, blank=True)
    proposed_options = models.JSONField(null=True, blank=True)
    #: A shell pattern for the name of its file in an archive of runs.
    pattern = models.CharField(_("file name pattern"), max_length=200, blank=True)
    overall = models.BooleanField(_("counts in the overall ranking"), default=True)
    training = models.ForeignKey(
        "bakeoff.StoredFile", models.PROTECT, null=True, blank=True, related_name="+"
    )
    #: The file that takes its place at a correction's switch.
    proposed_training = models.ForeignKey(
        "bakeoff.StoredFile", models.PROTECT, null=True, blank=True, related_name="+"
    )

    class Meta:
        ordering = ["id"]
        constraints = [slug_unique_in_task("corpus")]

    def __str__(self) -> str:
        return self.name

    @property
    def intended(self) -> "Corpus":
        """A copy, with the training data and scoring that it will have after the switch."""
        future = copy(self)
        future.subtask = self.subtask.intended
        future.training = self.proposed_training or self.training
        future.options = self.options if self.proposed_options is None else self.proposed_options
        return future

    @property
    def has_proposal(self) -> bool:
        return bool(self.subtask.proposed_scoring or self.proposed_training_id) or (
            self.proposed_options is not None
        )

    @property
    def all_options(self) -> dict[str, Any]:
        return self.subtask.options | self.options


class Acceptance(models.Model):
    """A person accepted this wording of a corpus's licence. A new wording is accepted anew."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="acceptances")
    user = models.ForeignKey("bakeoff.User", models.SET_NULL, null=True, related_name="acceptances")
    #: The user name, once the account is deleted.
    former_name = models.CharField(max_length=150, blank=True)
    licence = WordedText()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]
