from django.db import models

from bakeoff.models.job import Job


class Mail(Job):
    """A mail that has yet to go. It is worded and addressed when it is sent."""

    VERIFICATION = "verification"

    user = models.ForeignKey("bakeoff.User", models.CASCADE, related_name="+")
    #: What all its notices are about. One that asks to verify an address has none, and no task.
    about = models.CharField(max_length=20)
    task = models.ForeignKey("bakeoff.Task", models.CASCADE, null=True, related_name="+")
    notices = models.ManyToManyField("bakeoff.Notice", related_name="mails")
    #: How often it has gone. One that gathers notices stays for a while, to gather the next.
    rounds = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
