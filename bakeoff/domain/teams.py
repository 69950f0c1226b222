"""Teams: making, joining and leaving them, and what organizers decide about them."""

from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find
from bakeoff.domain import boards, names, runs
from bakeoff.domain.writes import line, locked, organizing, record, save
from bakeoff.errors import Forbidden, Invalid, NotFound
from bakeoff.models import Board, Corpus, Event, Membership, Submission, Task, Team, User
from bakeoff.models.phase import new_secret


def create(viewer: Viewer, *, name: str, affiliation: str = "", description: str = "") -> Team:
    task, user = viewer.task, viewer.user
    is_open = task.registration == Task.Registration.OPEN
    with locked(task.pk):
        require_teamless(task, user)
        _require_free_name(task.teams.all(), name)
        team = Team(task=task, status=Team.Status.APPROVED if is_open else Team.Status.WAITING)
        save(team, name=name, affiliation=affiliation, description=description)
        _enrol(team, user)
    return team


def edit(viewer: Viewer, team: Team, **changes: str) -> None:
    """Change the name, affiliation or description. Frozen boards keep the name they had."""
    with locked(viewer.task.pk):
        team = viewer.inside_team(team.pk)
        # Older teams may share a name, and must still be able to change the rest.
        if line(changes.get("name", team.name)) != team.name:
            _require_free_name(viewer.task.teams.exclude(pk=team.pk), changes["name"])
        save(team, **changes)
        boards.touch(entries__team=team)
        if not viewer.belongs_to(team.pk):
            record(viewer, Event.Action.EDITED, team)


def renew_invitation(viewer: Viewer, team: Team) -> None:
    """Make the old invitation link useless."""
    save(viewer.inside_team(team.pk), invitation=new_secret())


def invited_to(viewer: Viewer, invitation: str) -> Team:
    """The team that its own link lets this person join. A refusal does not name it."""
    try:
        team = find(viewer.task.teams.all(), invitation=invitation)
    except NotFound:
        message = _("This link was replaced, or its team is gone. Ask the team for its new link.")
        raise NotFound(message) from None
    if isinstance(viewer.person, User):
        require_teamless(viewer.task, viewer.person)
    if has_runs(team):
        raise Forbidden(
            _("This team has submitted, so only an organizer can add you. Ask one to invite you.")
        )
    return team


def join(viewer: Viewer, invitation: str) -> Team:
    user = viewer.user
    with locked(viewer.task.pk):
        team = invited_to(viewer, invitation)
        _enrol(team, user)
    return team


def add_member(viewer: Viewer, team: Team, user: User) -> None:
    with organizing(viewer):
        team = viewer.inside_team(team.pk)
        if not team.memberships.filter(user=user).exists():
            require_teamless(viewer.task, user)
            _enrol(team, user)
            record(viewer, Event.Action.MEMBER_ADDED, team, user.username)


def remove_member(viewer: Viewer, team: Team, user_id: int) -> None:
    """Leave a team, or as an organizer remove anyone. A team left empty and unused goes too."""
    team = viewer.inside_team(team.pk)
    with locked(team.task_id):
        membership = find(team.memberships.all(), user=user_id)
        if viewer.organizes:
            record(viewer, Event.Action.MEMBER_REMOVED, team, membership.user.username)
        elif membership.user != viewer.user:
            viewer.require_organizer()
        else:
            _require_no_runs(team)
        membership.delete()
        if not team.memberships.exists() and not has_runs(team):
            team.delete()


def decide(viewer: Viewer, team: Team, *, status: str, barred_from: Collection[Corpus]) -> None:
    """Admit a team or not, and bar it from corpora. Its runs on those are disqualified."""
    with organizing(viewer):
        save(team, status=status)
        team.barred_from.set(barred_from)
        for run in viewer.runs().filter(
            entry__team=team,
            entry__board__test_set__corpus__in=barred_from,
            entry__board__test_set__phase__frozen_at=None,
            standing=Submission.Standing.COUNTED,
        ):
            reason = _("This team is barred from {corpus}.").format(corpus=run.board.corpus)
            runs.disqualify(viewer, run, reason=reason)
        barred = "".join(f"; ⊘ {corpus}" for corpus in barred_from)
        record(viewer, Event.Action.TEAM_CHANGED, team, f"{team.get_status_display()}{barred}")


def grant(
    viewer: Viewer,
    team: Team,
    chosen: Collection[Board],
    *,
    extra_runs: int = 0,
    until: datetime | None = None,
) -> None:
    """Add runs to a team's quota on these boards, or move its deadline there."""
    if not extra_runs and until is None:
        raise Invalid(_("Give a number of runs, a new deadline, or both."))
    with organizing(viewer):
        for board in chosen:
            entry = boards.entry(team, board)
            entry.extra_runs += extra_runs
            entry.extended_until = until or entry.extended_until
            entry.save()
        what = [f"+{extra_runs}"] * bool(extra_runs) + ([until.isoformat()] if until else [])
        record(
            viewer, Event.Action.GRANTED, team, f"{', '.join(what)}: {'; '.join(map(str, chosen))}"
        )


def has_runs(team: Team) -> bool:
    return Submission.objects.filter(entry__team=team).exists()


def require_teamless(task: Task, user: User) -> None:
    if task.memberships.filter(user=user).exists():
        message = _(
            "{name} already has a team in this task, and nobody may have two. "
            "To change teams, leave that one first, or have an organizer do it."
        )
        raise Forbidden(message.format(name=user.username))


def _enrol(team: Team, user: User) -> None:
    Membership.objects.create(task_id=team.task_id, team=team, user=user)


def _require_free_name(others: QuerySet[Team], name: str) -> None:
    names.require_visible(name)
    if names.key(name) in map(names.key, others.values_list("name", flat=True)):
        raise Invalid(_("Another team has that name. Choose a different one."))


def _require_no_runs(team: Team) -> None:
    if has_runs(team):
        raise Forbidden(_("This team has submitted, so only an organizer can change who is in it."))
