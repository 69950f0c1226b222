"""Versions 1 and 1.5 of competition.yaml, which are CodaLab's, and their wording as version 2."""

from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

from django.utils.text import capfirst
from pydantic import Field

from bakeoff.domain.setup.bundles.codabench import schema
from bakeoff.domain.setup.bundles.codabench.schema import Instant, Names, Part
from scoring.language import gettext as _

Tell = Callable[[str], None]
_OF_TASK = ("scoring_program", "reference_data", "input_data", "ingestion_program")


class Phase(Part):
    """What version 2 spells the same passes through as its extra keys."""

    phasenumber: int
    label: str = ""
    start_date: Instant | None = None
    phase_never_ends: bool = False
    #: A parent's children are scored together, as its tasks.
    parent_phasenumber: int | None = None
    is_parallel_parent: bool = False
    is_scoring_only: bool = True
    ingestion_program_only_during_scoring: bool = False
    auto_migration: bool = False
    leaderboard_management_mode: str = ""
    datasets: dict[str, schema.Link] = {}


class Board(Part):
    label: str = ""
    rank: int = 1
    hidden: bool = False


class Computed(Part):
    fields: Names = []


class Column(Part):
    leaderboard: Board | None = None
    label: str = ""
    rank: int = 1
    sort: Literal["desc", "asc"] = "desc"
    numeric_format: int = 2
    hidden: bool = False
    selection_default: bool = False
    computed: Computed | None = None


class Leaderboards(Part):
    leaderboards: Annotated[dict[str, Board], Field(min_length=1, max_length=50)]
    columns: Annotated[dict[str, Column], Field(max_length=500)]


class Competition(Part):
    competition_docker_image: str = schema.DEFAULT_IMAGE
    has_registration: bool = True
    #: Here these two always hold.
    force_submission_to_leaderboard: bool = False
    allow_teams: bool = False
    end_date: Instant | None = None
    html: dict[str, str] = {}
    phases: Annotated[dict[str, Phase], Field(min_length=1, max_length=200)]
    leaderboard: Leaderboards


def as_version_2(old: Competition, tell: Tell) -> dict[str, Any]:
    phases = sorted(old.phases.values(), key=lambda each: each.phasenumber)
    parents = {each.phasenumber for each in phases if each.is_parallel_parent}
    tops = [each for each in phases if each.parent_phasenumber not in parents]
    boards = sorted(old.leaderboard.leaderboards.values(), key=lambda each: each.rank)
    pages = {title: path for title, path in old.html.items() if title != "terms"}
    return (old.model_extra or {}) | {
        "docker_image": old.competition_docker_image,
        "registration_auto_approve": not old.has_registration,
        "terms": old.html.get("terms", ""),
        "pages": [{"title": capfirst(title), "file": path} for title, path in pages.items()],
        "tasks": [_task(each) for each in phases],
        "phases": [_phase(each, phases, _end(each, tops) or old.end_date) for each in tops],
        "leaderboards": [
            _board(boards[0], old.leaderboard, tell),
            *({"title": each.label} for each in boards[1:]),
        ],
    }


def _task(phase: Phase) -> dict[str, Any]:
    return {key: value for key, value in (phase.model_extra or {}).items() if key in _OF_TASK} | {
        "index": str(phase.phasenumber),
        "name": phase.label,
        "ingestion_only_during_scoring": phase.ingestion_program_only_during_scoring,
    }


def _end(phase: Phase, phases: Sequence[Phase]) -> datetime | None:
    """When the next begins. Phases that begin together run side by side."""
    later = [each.start_date for each in phases[phases.index(phase) + 1 :] if each.start_date]
    return next((each for each in later if not phase.start_date or each > phase.start_date), None)


def _phase(phase: Phase, phases: Sequence[Phase], end: datetime | None) -> dict[str, Any]:
    children = [each for each in phases if each.parent_phasenumber == phase.phasenumber]
    tasks = children if phase.is_parallel_parent and children else [phase]
    same = {key: value for key, value in (phase.model_extra or {}).items() if key not in _OF_TASK}
    if any(each.leaderboard_management_mode == "hide_results" for each in (phase, *tasks)):
        same["hide_output"] = True
    return same | {
        "name": phase.label,
        "start": phase.start_date,
        "end": None if phase.phase_never_ends else end,
        "tasks": [str(each.phasenumber) for each in tasks],
        "auto_migrate_to_this_phase": phase.auto_migration,
        "datasets": list(phase.datasets.values()),
    }


def _board(board: Board, given: Leaderboards, tell: Tell) -> dict[str, Any]:
    own = {
        key: column
        for key, column in sorted(given.columns.items(), key=lambda pair: pair[1].rank)
        if (column.leaderboard or board).label.lower() == board.label.lower()
    }
    indexes = {key: index for index, key in enumerate(own)}
    columns = [
        {
            "key": key,
            "index": indexes[key],
            "title": _title(column),
            "sorting": column.sort,
            "precision": column.numeric_format,
            "hidden": column.hidden,
        }
        | computation
        for key, column in own.items()
        if (computation := _computation(key, own, tell)) is not None
    ]
    primary = next((indexes[key] for key, each in own.items() if each.selection_default), 0)
    return {"hidden": board.hidden, "primary_index": primary, "columns": columns}


def _title(column: Column) -> str:
    group = (column.model_extra or {}).get("column_group")
    return f"{group.get('label', '')} {column.label}" if isinstance(group, dict) else column.label


def _computation(key: str, columns: dict[str, Column], tell: Tell) -> dict[str, Any] | None:
    """CodaLab averages ranks, which depend on the other runs. None if no mean can stand in."""
    if not (computed := columns[key].computed):
        return {}
    name = columns[key].label or key
    of = {each: columns[each] for each in computed.fields if each in columns and each != key}
    directions = {each.sort for each in of.values()}
    if len(of) < 2 or len(directions) > 1 or any(each.computed for each in of.values()):
        tell(_("Left out: the column “{name}”, which averages ranks.").format(name=name))
        return None
    message = _("The column “{name}” averaged ranks. It is now “Mean”, the mean of the scores.")
    tell(message.format(name=name))
    return {
        "title": "Mean",
        "sorting": directions.pop(),
        "computation": "avg",
        "computation_indexes": [str(list(columns).index(each)) for each in of],
    }
