"""What the check of an archive found. It is stored as JSON, with its load."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, PlainSerializer

from bakeoff.children.previews import Preview
from bakeoff.models import Submission, Team, worded

#: Each reader sees them in their own language.
Sentences = Annotated[list[Any], AfterValidator(worded.unpack), PlainSerializer(worded.pack)]


class PlannedTeam(BaseModel):
    name: str
    affiliation: str = ""
    description: str = ""
    status: str = Team.Status.APPROVED
    #: By question's id.
    answers: dict[int, str] = {}
    #: Set by loading, so that a later load knows the team even after it is renamed.
    id: int | None = None
    #: The load made it. Otherwise it was there before.
    is_made: bool = False


class PlannedRun(BaseModel):
    #: Its place in the archive.
    path: str
    #: The name of its `PlannedTeam`.
    team: str
    board: int
    #: The id of the version of the data that it was checked against.
    version: int
    name: str
    system: str
    resources: str
    received_at: datetime | None
    standing: str = Submission.Standing.COUNTED
    reason: str
    primary: bool
    answers: dict[int, str]
    sha256: str
    #: The id of its stored file.
    file: int = 0
    warnings: Sentences
    preview: Preview = []


class Plan(BaseModel):
    teams: list[PlannedTeam] = []
    runs: list[PlannedRun] = []
    #: What is wrong with the files and rows that are not among those, each naming its own.
    faults: Sentences = []
    #: What was left out on purpose.
    notes: Sentences = []
