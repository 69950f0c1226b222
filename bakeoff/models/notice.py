from django.db import models
from django.utils.translation import gettext_lazy as _


class Topic(models.TextChoices):
    """What a person can opt out of."""

    ADMISSION = "admission", _("Your team is admitted or refused")
    FAILURES = "failures", _("A run could not be scored")
    RULINGS = "rulings", _("A run is moved or disqualified")
    RESULTS = "results", _("Results are released")
    DEADLINES = "deadlines", _("A deadline is near and your team has no run")
    ANNOUNCEMENTS = "announcements", _("Announcements")
    LETTERS = "letters", _("Letters from the organizers")
    WAITING = "waiting", _("A team waits for your approval")


class Letter(models.Model):
    """What an organizer wrote to some teams. Each of their members has a notice of it."""

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="letters")
    author = models.ForeignKey("bakeoff.User", models.SET_NULL, null=True, related_name="+")
    subject = models.CharField(_("subject"), max_length=200)
    body = models.TextField(_("text"), max_length=20_000)
    takes_replies = models.BooleanField(_("send replies to my address"), default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]


class Notice(models.Model):
    """Something that one person should hear of. It has no words until it is sent or shown."""

    class About(models.TextChoices):
        STATUS = "status"
        FAILURE = "failure"
        RESCORING = "rescoring"
        MOVE = "move"
        STANDING = "standing"
        BAR = "bar"
        RELEASE = "release"
        DEADLINE = "deadline"
        ANNOUNCEMENT = "announcement"
        LETTER = "letter"
        WAITING = "waiting"

    TOPICS: dict[str, Topic] = {
        About.STATUS: Topic.ADMISSION,
        About.FAILURE: Topic.FAILURES,
        About.RESCORING: Topic.FAILURES,
        About.MOVE: Topic.RULINGS,
        About.STANDING: Topic.RULINGS,
        About.BAR: Topic.RULINGS,
        About.RELEASE: Topic.RESULTS,
        About.DEADLINE: Topic.DEADLINES,
        About.ANNOUNCEMENT: Topic.ANNOUNCEMENTS,
        About.LETTER: Topic.LETTERS,
        About.WAITING: Topic.WAITING,
    }

    user = models.ForeignKey("bakeoff.User", models.CASCADE, related_name="notices")
    about = models.CharField(max_length=20, choices=About)
    #: The reader's team or, for an organizer, the one that waits.
    team = models.ForeignKey("bakeoff.Team", models.CASCADE, related_name="+")
    run = models.ForeignKey("bakeoff.Submission", models.CASCADE, null=True, related_name="+")
    corpus = models.ForeignKey("bakeoff.Corpus", models.CASCADE, null=True, related_name="+")
    phase = models.ForeignKey("bakeoff.Phase", models.CASCADE, null=True, related_name="+")
    deadline = models.DateTimeField(null=True)
    announcement = models.ForeignKey(
        "bakeoff.Announcement", models.CASCADE, null=True, related_name="+"
    )
    letter = models.ForeignKey(Letter, models.CASCADE, null=True, related_name="notices")
    #: How the matter stood when the reader last knew. An act that puts that back is no news.
    was = models.CharField(max_length=20, blank=True)
    #: A reminder that no longer applies. It is kept, so that it is never sent again.
    is_void = models.BooleanField(default=False)
    is_read = models.BooleanField(default=False)
    is_mailed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["user", "is_read"], name="unread")]

    @property
    def topic(self) -> Topic:
        return self.TOPICS[self.about]
