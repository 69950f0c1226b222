"""Teams, as their members and the organizers see them."""

from datetime import datetime

from ninja import Query, Router
from pydantic import Field

from bakeoff import access, models
from bakeoff.api.answers import Answers
from bakeoff.api.auth import Request
from bakeoff.api.shapes import Answer, BoardName, Body, Page, Paging
from bakeoff.domain.questions import answers
from bakeoff.domain.teams import grid, invitations, teams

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
    answers: dict[str, str] = Field(description="To the task's questions for teams, by slug.")


class Quota(Answer):
    """Runs left, where null is no limit."""

    left: int | None
    total: int | None
    today: int | None = Field(description="In the rolling 24 hours.")
    frees_at: datetime | None = Field(description="When they next have room, if none is left.")


class GridCell(BoardName):
    runs: list[int]
    primary: int | None = Field(description="Also null if it would give away hidden scores.")
    deadline: datetime | None = Field(description="With any extension that the team was granted.")
    quota: Quota
    post_evaluation: bool = Field(description="Whether a run sent now would be post-evaluation.")
    refusal: str | None = Field(description="Why you cannot upload here now; null if you can.")


class Grid(Answer):
    cells: list[GridCell]


class NewTeam(Body):
    name: str
    affiliation: str = ""
    description: str = ""
    answers: Answers = {}


class TeamChanges(Body):
    name: str | None = None
    affiliation: str | None = None
    description: str | None = None
    answers: Answers | None = None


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
    listed = viewer.task.teams.prefetch_related("memberships__user", "barred_from")
    given = answers.of_each(viewer.task.teams.all())
    return paging.cut(listed, lambda team: _show(team, given[team.pk]))


@router.post("tasks/{task}/teams/join", response=Team)
def join_team(request: Request, task: str, body: Invitation) -> Team:
    """The invitation is the code that ends a team's own link, or an organizer's."""
    return _show(invitations.join(access.task(request.auth, task), body.invitation))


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


@router.get("tasks/{task}/teams/{int:team}/grid", response=Grid)
def read_grid(request: Request, task: str, team: int) -> Grid:
    """The team on every board: its runs, its primary run, its deadline and the runs it has left."""
    viewer = access.task(request.auth, task)
    cells = [
        GridCell.on(
            cell.board,
            runs=[run.pk for run in cell.runs],
            primary=cell.primary.pk if cell.primary else None,
            deadline=cell.entry.deadline,
            quota=Quota.of(cell.quota),
            post_evaluation=cell.board.phase.is_frozen,
            refusal=cell.obstacle or None,
        )
        for cell in grid.cells(viewer, viewer.inside_team(team))
    ]
    return Grid(cells=cells)


def _show(team: models.Team, given: dict[str, str] | None = None) -> Team:
    members = [each.user.username for each in team.memberships.all()]
    barred_from = [corpus.slug for corpus in team.barred_from.all()]
    given = answers.of(team) if given is None else given
    return Team.of(team, members=members, barred_from=barred_from, answers=given)
