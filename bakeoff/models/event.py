from django.db import models
from django.utils.translation import gettext_lazy as _

from bakeoff.models.worded import WordedText


class Event(models.Model):
    """A line of a task's audit log."""

    class Action(models.TextChoices):
        CREATED = "created", _("Created")
        EDITED = "edited", _("Edited")
        DELETED = "deleted", _("Deleted")
        PUBLISHED = "published", _("Published the task")
        EXPORTED = "exported", _("Exported the task")
        ORGANIZER_ADDED = "organizer-added", _("Added an organizer")
        ORGANIZER_REMOVED = "organizer-removed", _("Removed an organizer")
        ORGANIZER_INVITED = "organizer-invited", _("Invited an organizer")
        MEMBER_INVITED = "member-invited", _("Invited a member")
        INVITATION_USED = "invitation-used", _("Used an invitation")
        INVITATION_WITHDRAWN = "invitation-withdrawn", _("Withdrew an invitation")
        DATA_ADDED = "data-added", _("Added data")
        DATA_CORRECTED = "data-corrected", _("Started a correction")
        SWITCHED = "switched", _("Switched to a new version")
        DISCARDED = "discarded", _("Discarded a correction")
        RELEASED = "released", _("Changed what is released")
        FROZE = "froze", _("Froze the results")
        TEAM_CHANGED = "team-changed", _("Changed a team's status")
        MEMBER_ADDED = "member-added", _("Added a member")
        MEMBER_REMOVED = "member-removed", _("Removed a member")
        GRANTED = "granted", _("Granted runs or time")
        GRANT_TAKEN_BACK = "grant-taken-back", _("Took back a grant")
        UPLOADED = "uploaded", _("Uploaded for a team")
        LOADED = "loaded", _("Loaded teams and runs")
        LOAD_UNDONE = "load-undone", _("Undid a load")
        MOVED = "moved", _("Moved a run")
        DISQUALIFIED = "disqualified", _("Disqualified a run")
        REINSTATED = "reinstated", _("Reinstated a run")
        PRIMARY_SET = "primary-set", _("Set a team's primary run")
        PRIMARY_UNSET = "primary-unset", _("Undid a choice of primary run")
        SCORES_IMPORTED = "scores-imported", _("Imported scores")
        IMPORTS_CHANGED = "imports-changed", _("Changed the imported scores")
        RETRIED = "retried", _("Retried scoring")
        ANNOUNCED = "announced", _("Posted an announcement")
        WROTE = "wrote", _("Wrote to teams")
        LETTER_WITHDRAWN = "letter-withdrawn", _("Withdrew a letter")

    task = models.ForeignKey("bakeoff.Task", models.CASCADE, related_name="events")
    actor = models.ForeignKey("bakeoff.User", models.SET_NULL, null=True, related_name="+")
    action = models.CharField(max_length=30, choices=Action)
    subject = WordedText()
    note = WordedText(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
