from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.task import slug_unique_in_task
from bakeoff.models.worded import WordedLine

LONGEST_ANSWER = 500


class Question(models.Model):
    """What a task's organizers ask of each team, or of each run."""

    class About(models.TextChoices):
        TEAM = "team", _("Each team")
        RUN = "run", _("Each run")

    class Kind(models.TextChoices):
        TEXT = "text", _("Text")
        CHOICE = "choice", _("One of a list")
        YES_NO = "yes-no", _("Yes or no")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="questions")
    slug = models.SlugField(_("short name"))
    label = WordedLine(_("question"), max_length=100)
    help = models.CharField(_("hint"), max_length=500, blank=True)
    about = models.CharField(_("asked of"), max_length=10, choices=About, default=About.RUN)
    kind = models.CharField(_("kind of answer"), max_length=10, choices=Kind, default=Kind.TEXT)
    choices = models.JSONField(_("choices"), default=list, blank=True)
    required = models.BooleanField(_("an answer is required"), default=False)
    shown = models.BooleanField(_("answers are shown on the boards"), default=False)
    position = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [slug_unique_in_task("question")]

    def __str__(self) -> str:
        return self.label

    @property
    def offered(self) -> list[str]:
        """The answers to pick from, as they are stored. There are none if any text will do."""
        return ["yes", "no"] if self.kind == self.Kind.YES_NO else list(self.choices)


class Answer(models.Model):
    """It holds the text itself, and so outlasts a change to its question's choices or kind."""

    question = models.ForeignKey(Question, models.CASCADE, related_name="answers")
    #: Whose it is: a team's or a run's, as its question asks.
    team = models.ForeignKey("bakeoff.Team", models.CASCADE, null=True, related_name="answers")
    run = models.ForeignKey("bakeoff.Submission", models.CASCADE, null=True, related_name="answers")
    value = models.CharField(max_length=LONGEST_ANSWER)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint("question", "team", name="one_answer_per_team"),
            models.UniqueConstraint("question", "run", name="one_answer_per_run"),
        ]
