from copy import copy
from typing import Any

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.errors import Unavailable
from bakeoff.models.task import slug_unique_in_task
from bakeoff.models.testset import Version
from bakeoff.models.worded import WordedLine
from scoring import language
from scoring.kind import AnyKind, Metric
from scoring.registry import configure, installed_kind
from scoring.rubric import Rubric, rubric_of
from scoring.significance.methods import method_named


class Subtask(models.Model):
    """One way of scoring within a task. Each corpus belongs to one."""

    MAIN = "main"

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="subtasks")
    slug = models.SlugField(_("short name"))
    name = WordedLine(_("name"), max_length=100)
    kind_name = models.CharField(_("kind"), max_length=100)
    options = models.JSONField(default=dict, blank=True)
    ranking_metric = models.CharField(max_length=100)
    significance = models.CharField(max_length=20)
    #: New values of those three fields, which wait for a correction's switch.
    proposed_scoring = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [slug_unique_in_task("subtask")]

    def __str__(self) -> str:
        return self.name

    @property
    def scoring(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("ranking_metric", "significance", "options")}

    @property
    def intended(self) -> "Subtask":
        """A copy, with the scoring settings that it will have after the switch."""
        future = copy(self)
        for name, value in (self.proposed_scoring or {}).items():
            setattr(future, name, value)
        return future

    @property
    def is_scorable(self) -> bool:
        """Whether its kind's plug-in is installed. Stored results can be read without it."""
        return installed_kind(self.kind_name) is not None

    @property
    def runs_program(self) -> bool:
        kind = installed_kind(self.kind_name)
        return kind is not None and kind.runs_program

    @property
    def kind(self) -> AnyKind:
        if kind := installed_kind(self.kind_name):
            return configure(kind, self.options)
        message = gettext(
            "This task's scorer, “{name}”, is not installed. Tell this site's operator."
        )
        raise Unavailable(message.format(name=self.kind_name))

    @property
    def rubric(self) -> Rubric:
        """How new runs are scored. For scores that exist, ask their board."""
        if self.is_scorable:
            return rubric_of(self.kind)
        newest = Version.objects.filter(test_set__corpus__subtask=self).last()
        return newest.rubric if newest else Rubric(title="")

    @property
    def method_label(self) -> str:
        """What its significance method is called, in the reader's language."""
        return language.gettext(method_named(self.significance).wording.label)

    @property
    def metric(self) -> Metric:
        return self.rubric.metric(self.ranking_metric)
