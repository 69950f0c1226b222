"""Teams, as their members and the organizers see them."""

from ninja import Query, Router
from pydantic import Field

from bakeoff import access, models
from bakeoff.api.auth import Request
from bakeoff.api.shapes import Answer, Body, Page, Paging
from bakeoff.domain import teams

router = Router(tags=["Teams"])


class Team(Answer):
    id: int
    name: str
    affiliation: str
    description: str
    status: models.Team.Status
    members: list[str]
    invitation: str = Field(description="Whoever has this can join, until the team's first run.")
    barred_from: list[str]


class NewTeam(Body):
    name: str
    affiliation: str = ""
    description: str = ""


class TeamChanges(Body):
    name: str | None = None
    affiliation: str | None = None
    description: str | None = None


class Invitation(Body):
    invitation: str


@router.post("tasks/{task}/teams", response={201: Team})
def create_team(request: Request, task: str, team: NewTeam) -> Team:
    return _show(teams.create(access.task(request.auth, task), **team.given()))


@router.get("tasks/{task}/teams", response=Page[Team])
def list_teams(request: Request, task: str, paging: Query[Paging]) -> Page[Team]:
    """For organizers."""
    viewer = access.task(request.auth, task)
    viewer.require_organizer()
    return paging.of(viewer.task.teams.prefetch_related("memberships__user", "barred_from"), _show)


@router.post("tasks/{task}/teams/join", response=Team)
def join_team(request: Request, task: str, body: Invitation) -> Team:
    return _show(teams.join(access.task(request.auth, task), body.invitation))


@router.get("tasks/{task}/teams/{int:team}", response=Team)
def read_team(request: Request, task: str, team: int) -> Team:
    return _show(access.task(request.auth, task).inside_team(team))


@router.patch("tasks/{task}/teams/{int:team}", response=Team)
def edit_team(request: Request, task: str, team: int, changes: TeamChanges) -> Team:
    viewer = access.task(request.auth, task)
    teams.edit(viewer, viewer.inside_team(team), **changes.given())
    return _show(viewer.inside_team(team))


@router.post("tasks/{task}/teams/{int:team}/invitation", response=Team)
def renew_invitation(request: Request, task: str, team: int) -> Team:
    """The old invitation stops working."""
    viewer = access.task(request.auth, task)
    teams.renew_invitation(viewer, viewer.inside_team(team))
    return _show(viewer.inside_team(team))


@router.post("tasks/{task}/teams/{int:team}/leave", response={204: None})
def leave_team(request: Request, task: str, team: int) -> None:
    """Possible until the team's first run."""
    viewer = access.task(request.auth, task)
    teams.remove_member(viewer, viewer.inside_team(team), viewer.user.pk)


def _show(team: models.Team) -> Team:
    return Team(
        id=team.pk,
        name=team.name,
        affiliation=team.affiliation,
        description=team.description,
        status=models.Team.Status(team.status),
        members=[each.user.username for each in team.memberships.all()],
        invitation=team.invitation,
        barred_from=[corpus.slug for corpus in team.barred_from.all()],
    )
