from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bakeoff.models.worded import WordedLine, WordedText

if TYPE_CHECKING:
    from bakeoff.models import Subtask


def slug_unique_in_task(noun: str) -> models.UniqueConstraint:
    return models.UniqueConstraint(
        "task",
        "slug",
        name=f"{noun}_slug_unique",
        violation_error_message=_("That short name is in use in this task. Choose another."),
    )


class Task(models.Model):
    """One shared task. Its subtasks share its teams, tracks and phases."""

    class Registration(models.TextChoices):
        OPEN = "open", _("Open: any team may take part at once")
        APPROVAL = "approval", _("By approval: an organizer admits each team")

    slug = models.SlugField(_("short name"), unique=True)
    title = WordedLine(_("title"), max_length=200)
    description = WordedText(_("description"), blank=True)
    registration = models.CharField(
        _("registration"), max_length=20, choices=Registration, default=Registration.OPEN
    )
    require_verified_email = models.BooleanField(
        _("require a verified email address"), default=False
    )
    published = models.BooleanField(default=False)
    #: Only its link leads to it, except for its organizers and its teams.
    unlisted = models.BooleanField(_("unlisted"), default=False)
    organizers = models.ManyToManyField("bakeoff.User", related_name="organized_tasks")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.slug])

    def address_of_run(self, pk: int) -> str:
        """A number alone must not lead into an unlisted task."""
        if self.unlisted:
            return reverse("run-in-task", args=[self.slug, pk])
        return reverse("run", args=[pk])

    @property
    def main(self) -> "Subtask":
        """Its first subtask, which answers for it wherever no other is named."""
        return self.subtasks.all()[0]

    @property
    def has_subtasks(self) -> bool:
        """A task with only one never shows the word."""
        return self.subtasks.count() > 1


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
