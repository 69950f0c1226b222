"""Teams: making, joining and leaving them, and what organizers decide about them."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from bakeoff.access import Viewer, find
from bakeoff.domain import names
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.notices import telling
from bakeoff.domain.questions import answers as answering
from bakeoff.domain.writes import acting, amend, fresh, line, locked, organizing, record, save
from bakeoff.errors import Forbidden, Invalid, NotFound
from bakeoff.models import Corpus, Event, Membership, Question, Submission, Task, Team, User
from bakeoff.models.phase import new_secret
from scoring.language import gettext as _
from scoring.language import joined


def create(
    viewer: Viewer,
    *,
    name: str,
    affiliation: str = "",
    description: str = "",
    answers: answering.Given | None = None,
) -> Team:
    task, user = viewer.task, viewer.user
    is_open = task.registration == Task.Registration.OPEN
    with locked(task.pk):
        viewer.require_verified()
        require_teamless(task, user)
        _require_free_name(task.teams.all(), name)
        team = Team(task=task, status=Team.Status.APPROVED if is_open else Team.Status.WAITING)
        answering.checked(task, Question.About.TEAM, answers or {}, complete=True)
        save(team, name=name, affiliation=affiliation, description=description)
        answering.store(team, answers or {})
        _enrol(team, user)
        if not team.is_approved:
            telling.of_waiting(team)
    return team


def edit(
    viewer: Viewer, team: Team, *, answers: answering.Given | None = None, **changes: str
) -> None:
    """Change the name, affiliation, description or answers. Frozen boards keep the name they had.

    They show the answers as they are now, so after a freeze the audit log has each change to those.
    """
    with acting(viewer):
        team = viewer.inside_team(team.pk)
        # Older teams may share a name, and must still be able to change the rest.
        if line(changes.get("name", team.name)) != team.name:
            _require_free_name(viewer.task.teams.exclude(pk=team.pk), changes["name"])
        if note := amend(team, **changes):
            upkeep.rank_again(entries__team=team)
            if not viewer.belongs_to(team.pk):
                record(viewer, Event.Action.EDITED, team, note)
        official = team.entries.filter(board__test_set__phase__frozen_at__isnull=False)
        note = answering.store(team, answers or {})
        if note and (not viewer.belongs_to(team.pk) or official.exists()):
            record(viewer, Event.Action.EDITED, team, note)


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
        viewer.require_verified()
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
    with acting(viewer):
        team = viewer.inside_team(team.pk)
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


def decide(
    viewer: Viewer, team: Team, *, status: str, barred_from: Collection[Corpus] | None = None
) -> None:
    """Admit a team or not, and bar it from corpora, unless those are left out.

    Only an approved team's runs are ranked. A bar disqualifies its runs there until it is lifted.
    """
    with organizing(viewer):
        was = fresh(team).status
        notes = [amend(team, status=status)]
        telling.of_status(team, was=was)
        before = set(team.barred_from.all())
        after = before if barred_from is None else set(barred_from)
        team.barred_from.set(after)
        notes += [_bar(team, corpus) for corpus in after - before]
        notes += [_lift_bar(team, corpus) for corpus in before - after]
        if any(notes):
            upkeep.rank_again(entries__team=team)
            record(viewer, Event.Action.TEAM_CHANGED, team, joined("; ", filter(None, notes)))


def _bar(team: Team, corpus: Corpus) -> str:
    reason = _("This team is barred from {corpus}.").format(corpus=corpus)
    counted = _unfrozen_runs(team, corpus).filter(standing=Submission.Standing.COUNTED)
    count = counted.update(standing=Submission.Standing.DISQUALIFIED, barred=True, reason=reason)
    telling.of_bar(team, corpus, is_barred=True)
    return _("Barred from {corpus}. Runs disqualified: {count}").format(corpus=corpus, count=count)


def _lift_bar(team: Team, corpus: Corpus) -> str:
    barred = _unfrozen_runs(team, corpus).filter(barred=True)
    count = barred.update(standing=Submission.Standing.COUNTED, barred=False, reason="")
    telling.of_bar(team, corpus, is_barred=False)
    message = _("No longer barred from {corpus}. Runs reinstated: {count}")
    return message.format(corpus=corpus, count=count)


def _unfrozen_runs(team: Team, corpus: Corpus) -> QuerySet[Submission]:
    runs = Submission.objects.filter(entry__team=team, entry__board__test_set__corpus=corpus)
    return runs.filter(Q(entry__board__test_set__phase__frozen_at=None) | Q(post_evaluation=True))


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
    """Frozen results still show the names that teams had, so those are taken too."""
    names.require_visible(name)
    frozen = others.exclude(entries=None).values_list("entries__frozen_name", flat=True).distinct()
    if names.key(name) in map(names.key, [*others.values_list("name", flat=True), *frozen]):
        raise Invalid(_("Another team has that name. Choose a different one."))


def _require_no_runs(team: Team) -> None:
    if has_runs(team):
        raise Forbidden(_("This team has submitted, so only an organizer can change who is in it."))
