"""What organizers do to many teams at once: admit them, download them, and load them."""

from datetime import datetime
from typing import Literal

from django.http import FileResponse, HttpResponse
from ninja import File, Form, Query, Router, UploadedFile
from pydantic import Field

from bakeoff import access, models
from bakeoff.api.auth import Request
from bakeoff.api.imported import Token
from bakeoff.api.shapes import DOWNLOAD, Answer, BoardName, Body, Page, Paging, only_file
from bakeoff.domain.loads import loads, outlook, summary
from bakeoff.domain.teams import admission
from bakeoff.jobs import downloads
from bakeoff.reports import roster
from bakeoff.responses import attachment

router = Router(tags=["Organizers' desk"], auth=Token(required=True))

_Status = Literal["waiting", "approved", "rejected"]
_LOAD = "tasks/{task}/loads/{int:load}"


class Decision(Body):
    teams: list[int]
    status: _Status
    was: _Status | None = Field(None, description="Do nothing if one has a third status by now.")


class Decided(Answer):
    changed: int


class LoadSummary(Answer):
    id: int
    name: str
    state: models.Load.State
    created_at: datetime


class LoadedRun(BoardName):
    file: str
    name: str
    primary: bool
    warnings: list[str]


class LoadedTeam(Answer):
    name: str
    affiliation: str
    is_new: bool
    members: list[str]
    runs: list[LoadedRun]


class Load(LoadSummary):
    error: str = Field(description="Why the archive could not be read.")
    teams: list[LoadedTeam] = Field(description="What loading would make, or has made.")
    present: int = Field(description="How many of its runs the task has already.")
    faults: list[str]
    notes: list[str]


@router.post("tasks/{task}/teams/status", response=Decided)
def decide_teams(request: Request, task: str, body: Decision) -> Decided:
    """Approve or refuse many teams: all of them, or none."""
    viewer, seen = access.task(request.auth, task), dict.fromkeys(body.teams, body.was)
    return Decided(changed=admission.decide(viewer, seen, status=body.status))


@router.get("tasks/{task}/teams.csv", openapi_extra=DOWNLOAD)
def download_teams(request: Request, task: str) -> HttpResponse:
    """Every team, with its members' addresses and its answers."""
    return attachment(roster.download(access.task(request.auth, task)), "text/csv; charset=utf-8")


@router.get("tasks/{task}/runs.zip", openapi_extra=DOWNLOAD)
def download_task_runs(request: Request, task: str) -> FileResponse:
    """Every run, with an index. It can be sent as a load."""
    return downloads.task_runs(access.task(request.auth, task))


@router.post("tasks/{task}/loads", response={202: Load})
def begin_load(
    request: Request,
    task: str,
    file: File[UploadedFile],
    phase: Form[str] = "",
    track: Form[str] = "",
) -> Load:
    """Send an archive with a folder for each team. Read it until it is no longer `checking`."""
    viewer = access.task(request.auth, task)
    return _show(loads.begin(viewer, file=only_file(request, file), phase=phase, track=track))


@router.get("tasks/{task}/loads", response=Page[LoadSummary])
def list_loads(request: Request, task: str, paging: Query[Paging]) -> Page[LoadSummary]:
    return paging.cut(access.task(request.auth, task).loads().defer("plan"), LoadSummary.of)


@router.get(_LOAD, response=Load)
def read_load(request: Request, task: str, load: int) -> Load:
    return _show(access.task(request.auth, task).load(load))


@router.delete(_LOAD, response={204: None})
def discard_load(request: Request, task: str, load: int) -> None:
    """Forget an archive that was never loaded."""
    loads.discard(access.task(request.auth, task), load)


@router.post(f"{_LOAD}/confirm", response=Load)
def confirm_load(request: Request, task: str, load: int, skip_faults: bool = False) -> Load:
    """Make its teams and runs. With any fault nothing is made, unless you `skip_faults`."""
    return _show(loads.carry_out(access.task(request.auth, task), load, skip_faults=skip_faults))


@router.post(f"{_LOAD}/undo", response={204: None})
def undo_load(request: Request, task: str, load: int) -> None:
    """Delete its runs, and its teams unless they have got members or other runs."""
    loads.undo(access.task(request.auth, task), load)


def _show(load: models.Load) -> Load:
    ahead = outlook.of(load)
    teams = [
        LoadedTeam.of(
            each,
            runs=[
                LoadedRun.on(
                    board, file=x.path, name=x.name, primary=x.primary, warnings=x.warnings
                )
                for x, board in each.runs
            ],
        )
        for each in summary.by_team(ahead)
    ]
    found = {"present": ahead.present, "faults": ahead.faults, "notes": ahead.plan.notes}
    return Load.of(load, teams=teams, **found)
