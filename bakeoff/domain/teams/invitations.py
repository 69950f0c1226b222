"""An organizer's single-use links, to the organizer's role or into a team."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.setup import tasks
from bakeoff.domain.teams import teams
from bakeoff.domain.writes import line, locked, organizing, record, save
from bakeoff.errors import Forbidden, Invalid, NotFound
from bakeoff.models import Event, Invitation, Team, User

Action, State = Event.Action, Invitation.State

LIFETIME = timedelta(days=7)


def invite(viewer: Viewer, team: Team | None, *, invitee: str) -> Invitation:
    """Asking again for the same invitee gives the link that is still waiting."""
    with organizing(viewer):
        team = team and viewer.inside_team(team.pk)
        for each in waiting(viewer, team):
            if (each.maker, each.invitee) == (viewer.user, line(invitee)):
                return each
        made = Invitation(task=viewer.task, team=team, maker=viewer.user)
        save(made, invitee=invitee, expires_at=timezone.now() + LIFETIME)
        action = Action.MEMBER_INVITED if team else Action.ORGANIZER_INVITED
        record(viewer, action, made.invitee, str(team or ""))
    return made


def waiting(viewer: Viewer, team: Team | None) -> list[Invitation]:
    """The links that can still be used."""
    viewer.require_organizer()
    rows = viewer.task.invitations.filter(team=team, state=State.OPEN).select_related("maker")
    return [each for each in rows if not _why_spent(each)]


def withdraw(viewer: Viewer, pk: int) -> None:
    with organizing(viewer):
        invitation = access.find(viewer.task.invitations.all(), pk=pk)
        if invitation.state == State.USED:
            raise Invalid(_("That link has been used already. The audit log says by whom."))
        if invitation.state == State.OPEN:
            save(invitation, state=State.WITHDRAWN)
            record(viewer, Action.INVITATION_WITHDRAWN, invitation.invitee)


def find(secret: str) -> Invitation:
    """Having the link is the permission to know of it, even in a draft task."""
    try:
        return access.find(Invitation.objects.select_related("task", "team"), secret=secret)
    except NotFound:
        message = _("There is no such invitation. Check the link, or ask for a new one.")
        raise NotFound(message) from None


def has_role(person: access.Person, invitation: Invitation) -> bool:
    if not isinstance(person, User):
        return False
    if invitation.team:
        return invitation.team.memberships.filter(user=person).exists()
    return invitation.task.organizers.contains(person)


def require_usable(person: access.Person, invitation: Invitation) -> None:
    """A visitor is told too, and so need not sign up for nothing."""
    if reason := _why_spent(invitation):
        raise Forbidden(" ".join([reason, _("Ask an organizer for a new one.")]))
    if invitation.team and isinstance(person, User):
        teams.require_teamless(invitation.task, person)


def accept(user: User, secret: str) -> None:
    """Someone who has the role already leaves the link as it is."""
    with locked(find(secret).task_id):
        invitation = find(secret)
        if has_role(user, invitation):
            return
        require_usable(user, invitation)
        if invitation.team:
            Viewer(user, invitation.task).require_verified()
        save(invitation, state=State.USED)
        record(Viewer(user, invitation.task), Action.INVITATION_USED, invitation.invitee)
        if invitation.team:
            teams.add_member(_maker(invitation), invitation.team, user)
        else:
            tasks.add_organizer(_maker(invitation), user)


def join(viewer: Viewer, secret: str) -> Team:
    """Join a team of this task by the secret of either sort of link."""
    try:
        into_teams = viewer.task.invitations.exclude(team=None)
        invitation = access.find(into_teams, secret=secret)
    except NotFound:
        return teams.join(viewer, secret)
    accept(viewer.user, secret)
    return access.find(viewer.task.teams.all(), pk=invitation.team_id)


def _why_spent(invitation: Invitation) -> str:
    if invitation.state == State.USED:
        return _("This link has been used, and it works only once.")
    if invitation.state == State.WITHDRAWN or not _maker(invitation).organizes:
        return _("This link was withdrawn.")
    if invitation.expires_at <= timezone.now():
        return _("This link has expired.")
    return ""


def _maker(invitation: Invitation) -> Viewer:
    return Viewer(invitation.maker, invitation.task)
