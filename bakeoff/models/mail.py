from django.db import models

from bakeoff.models.job import Job


class Mail(Job):
    """A mail that has yet to go. It carries notices, or else has an address and words of its own."""

    user = models.ForeignKey("bakeoff.User", models.CASCADE, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, null=True, related_name="+")
    #: What all its notices are about.
    about = models.CharField(max_length=20, blank=True)
    notices = models.ManyToManyField("bakeoff.Notice", related_name="mails")
    #: How often it has gone. One that gathers notices stays for a while, to gather the next.
    rounds = models.PositiveSmallIntegerField(default=0)

    address = models.EmailField(blank=True)
    subject = models.TextField(blank=True)
    body = models.TextField(blank=True)
