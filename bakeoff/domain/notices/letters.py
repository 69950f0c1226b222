"""Organizers' letters to some of their teams."""

from dataclasses import dataclass

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.notices import telling
from bakeoff.domain.writes import organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Event, Letter, Notice, Phase, Submission, Team, Topic


@dataclass(frozen=True)
class Audience:
    """Which teams to write to. Whatever is left out lets any team through."""

    status: str = ""
    has_submitted: bool | None = None
    #: The phase that `has_submitted` asks about.
    phase: Phase | None = None


def recipients(viewer: Viewer, audience: Audience) -> QuerySet[Team]:
    """Those that have members. Any upload counts as submitting, even one that has failed."""
    viewer.require_organizer()
    teams = viewer.task.teams.exclude(memberships=None)
    if audience.status:
        teams = teams.filter(status=audience.status)
    if audience.has_submitted is not None:
        runs = Submission.objects.filter(entry__team__task=viewer.task)
        if audience.phase:
            runs = runs.filter(entry__board__test_set__phase=audience.phase)
        keep = teams.filter if audience.has_submitted else teams.exclude
        teams = keep(pk__in=runs.values("entry__team"))
    return teams


def reached_by_mail(viewer: Viewer) -> set[int]:
    """The ids of the task's participants who would get a letter by mail, not only on the site."""
    viewer.require_organizer()
    verified = viewer.task.memberships.filter(user__emailaddress__verified=True)
    rows = verified.values_list("user", "user__muted") if settings.HAS_MAIL else []
    return {pk for pk, muted in rows if Topic.LETTERS not in muted}


def send(
    viewer: Viewer, audience: Audience, *, subject: str, body: str, takes_replies: bool = False
) -> Letter:
    with organizing(viewer):
        teams = list(recipients(viewer, audience))
        if not teams:
            raise Invalid(_("No team fits this choice, so nothing was sent."))
        letter = Letter(task=viewer.task, author=viewer.user)
        save(letter, subject=subject, body=body, takes_replies=takes_replies)
        telling.tell(viewer.task, teams, Notice.About.LETTER, letter=letter)
        record(viewer, Event.Action.WROTE, letter.subject, ", ".join(map(str, teams)))
    return letter


def withdraw(viewer: Viewer, pk: int) -> None:
    """Take a letter off the site, and stop the mail that has not gone yet."""
    with organizing(viewer):
        for letter in viewer.task.letters.filter(pk=pk):
            record(viewer, Event.Action.LETTER_WITHDRAWN, letter.subject)
            letter.delete()
