from django.db import models
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.errors import Unavailable
from bakeoff.models.testset import Version
from scoring.kind import AnyKind, Metric
from scoring.registry import installed_kind
from scoring.rubric import Rubric, rubric_of


def slug_unique_in_task(noun: str) -> models.UniqueConstraint:
    return models.UniqueConstraint(
        "task",
        "slug",
        name=f"{noun}_slug_unique",
        violation_error_message=_("That short name is in use in this task. Choose another."),
    )


class Task(models.Model):
    """One shared task, of one kind."""

    class Registration(models.TextChoices):
        OPEN = "open", _("Open: any team may take part at once")
        APPROVAL = "approval", _("By approval: an organizer admits each team")

    slug = models.SlugField(_("short name"), unique=True)
    title = models.CharField(_("title"), max_length=200)
    description = models.TextField(_("description"), blank=True)
    kind_name = models.CharField(_("kind"), max_length=100)
    options = models.JSONField(default=dict, blank=True)
    ranking_metric = models.CharField(max_length=100)
    significance = models.CharField(max_length=20)
    #: New values of those three fields, which wait for a correction's switch.
    proposed_scoring = models.JSONField(null=True, blank=True)
    registration = models.CharField(
        _("registration"), max_length=20, choices=Registration, default=Registration.OPEN
    )
    published = models.BooleanField(default=False)
    organizers = models.ManyToManyField("bakeoff.User", related_name="organized_tasks")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    @property
    def is_scorable(self) -> bool:
        """Whether its kind's plug-in is installed. Stored results can be read without it."""
        return installed_kind(self.kind_name) is not None

    @property
    def kind(self) -> AnyKind:
        if kind := installed_kind(self.kind_name):
            return kind
        message = gettext(
            "This task's scorer, “{name}”, is not installed. Tell this site's operator."
        )
        raise Unavailable(message.format(name=self.kind_name))

    @property
    def rubric(self) -> Rubric:
        """How new runs are scored. For scores that exist, ask their board."""
        if self.is_scorable:
            return rubric_of(self.kind)
        newest = Version.objects.filter(test_set__phase__task=self).last()
        return newest.rubric if newest else Rubric(title="")

    @property
    def metric(self) -> Metric:
        return self.rubric.metric(self.ranking_metric)


class Page(models.Model):
    """A Markdown page of a task."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="pages")
    slug = models.SlugField(_("short name"))
    title = models.CharField(_("title"), max_length=200)
    body = models.TextField(_("text"), blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [slug_unique_in_task("page")]

    def __str__(self) -> str:
        return self.title


class Announcement(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="announcements")
    title = models.CharField(_("title"), max_length=200)
    body = models.TextField(_("text"), blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
