"""Version 2 of competition.yaml, with Codabench's defaults. `legacy` rewrites version 1 as this."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from dateutil import parser
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from scoring.language import gettext as _

DEFAULT_IMAGE = "codalab/codalab-legacy:py37"
_QUOTAS = ("max_submissions", "max_submissions_per_day")
_BLANK = (None, "", "null", "None")
_OFF = ("false", "no", "off", "0", "[]", "{}")


def _instant(value: object) -> datetime:
    """As Codabench reads it: in ISO form or month first, and in UTC unless it says otherwise."""
    if isinstance(value, datetime):
        return value
    with suppress(ValueError, OverflowError):
        found = parser.parse(str(value)[:100], default=datetime(1, 1, 1, tzinfo=UTC))
        if 1970 < found.year < 9000 and str(value).strip("0123456789"):
            return found.astimezone(UTC)
    raise ValueError(_("give a date such as 2027-03-08, 2027-03-08 23:59 or 3-8-2027"))


def _listed(value: object) -> object:
    return [each.strip() for each in value.split(",")] if isinstance(value, str) else value


Instant = Annotated[datetime, BeforeValidator(_instant)]
Count = Annotated[int, Field(ge=0)]
Names = Annotated[list[str], BeforeValidator(_listed), Field(max_length=200)]


class Part(BaseModel):
    """It keeps the keys that it does not know, for the report."""

    model_config = ConfigDict(extra="allow")

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        # A quota that is absent has its default, but a blank one is no limit.
        quotas = {key: 0 for key in _QUOTAS if key in given}
        return quotas | {key: value for key, value in given.items() if value not in _BLANK}

    @property
    def unused(self) -> list[str]:
        """Its unknown keys, except those that turn nothing on."""
        extra = self.model_extra or {}
        return [key for key, value in extra.items() if str(value).lower() not in _OFF]


class Page(Part):
    title: str = ""
    file: str


class Link(Part):
    name: str = ""
    url: str = ""


class Task(Part):
    index: str
    #: It names a task on their server, in place of all the rest.
    key: str = ""
    name: str = ""
    description: str = ""
    scoring_program: str = ""
    reference_data: str = ""
    input_data: str = ""
    ingestion_program: str = ""
    ingestion_only_during_scoring: bool = False

    def __str__(self) -> str:
        return self.name or _("Task {index}").format(index=self.index)


class Solution(Part):
    index: str = ""
    key: str = ""
    path: str = ""
    tasks: Names = []


class Phase(Part):
    index: int = 0
    name: str = ""
    description: str = ""
    start: Instant | None = None
    end: Instant | None = None
    tasks: Annotated[Names, Field(min_length=1)]
    max_submissions_per_day: Count = 5
    max_submissions: Count = 100
    execution_time_limit: Count = 0
    auto_migrate_to_this_phase: bool = False
    hide_output: bool = False
    hide_score_output: bool = False
    starting_kit: str = ""
    public_data: str = ""
    #: It repeats what the solutions say of themselves.
    solutions: Any = None
    #: These two are CodaLab's.
    force_best_submission_to_leaderboard: bool = False
    datasets: Annotated[list[Link], Field(max_length=50)] = []


class Column(Part):
    key: str
    index: int | None = None
    title: str = ""
    sorting: Literal["desc", "asc"] = "desc"
    precision: int = 2
    hidden: bool = False
    computation: Literal["avg", "sum", "min", "max"] | None = None
    computation_indexes: Names = []

    def __str__(self) -> str:
        return self.title or self.key


class Leaderboard(Part):
    index: str = ""
    key: str = ""
    title: str = ""
    hidden: bool = False
    primary_index: int = 0
    submission_rule: str = ""
    columns: Annotated[list[Column], Field(max_length=500)] = []


class Competition(Part):
    version: str = ""
    title: str
    description: str = ""
    docker_image: str = DEFAULT_IMAGE
    registration_auto_approve: bool = False
    make_input_data_available: bool = False
    #: This is CodaLab's.
    anonymous_leaderboard: bool = False
    fact_sheet: Any = None
    terms: str = ""
    pages: Annotated[list[Page], Field(max_length=100)] = []
    tasks: Annotated[list[Task], Field(min_length=1, max_length=200)]
    solutions: Annotated[list[Solution], Field(max_length=50)] = []
    phases: Annotated[list[Phase], Field(min_length=1, max_length=50)]
    leaderboards: Annotated[list[Leaderboard], Field(min_length=1)]
