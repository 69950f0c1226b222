"""Phases, and how organizers release and freeze their results."""

from datetime import datetime
from typing import Annotated

from ninja import Router
from pydantic import Field

from bakeoff import access, models
from bakeoff.access import Viewer
from bakeoff.api.auth import Request
from bakeoff.api.shapes import Answer, Body
from bakeoff.domain.leaderboards import release

router = Router(tags=["Release"])


class Phase(Answer):
    slug: str
    name: str
    opens: datetime | None
    closes: datetime | None
    zone: str = Field(description="The time zone in which the pages show those two.")
    runs_total: int | None
    runs_per_day: int | None
    primary: models.Phase.Primary
    results: models.Phase.Results
    anonymous: bool
    gold_released: bool
    frozen_at: datetime | None
    post_evaluation: bool
    is_open: bool = Field(description="Between its dates, and not frozen.")
    boards_visible: bool = Field(description="Whether you may read its leaderboards.")


class Release(Body):
    results: Annotated[models.Phase.Results, Field(strict=False)] | None = None
    anonymous: bool | None = None
    gold_released: bool | None = None
    post_evaluation: bool | None = None


class Changed(Phase):
    warnings: list[str] = Field(description="What to know of this act. None of them stops it.")


@router.post("tasks/{task}/phases/{phase}/release", response=Changed)
def release_results(
    request: Request, task: str, phase: str, changes: Release, dry_run: bool = False
) -> Changed:
    """Change who sees what. Fields left out stay as they are. A `dry_run` only warns."""
    viewer, found = _organized(request, task, phase)
    warnings = release.gold_warnings(found) if changes.gold_released else []
    if not dry_run:
        release.release(viewer, found, **changes.given())
    return Changed(**dict(show(viewer, found)), warnings=warnings)


@router.post("tasks/{task}/phases/{phase}/freeze", response=Changed)
def freeze_results(request: Request, task: str, phase: str, dry_run: bool = False) -> Changed:
    """Fix the phase's official results. This cannot be undone. A `dry_run` only warns."""
    viewer, found = _organized(request, task, phase)
    warnings = release.freeze_warnings(found)
    if not dry_run:
        release.freeze(viewer, found)
    return Changed(**dict(show(viewer, found)), warnings=warnings)


def _organized(request: Request, task: str, phase: str) -> tuple[Viewer, models.Phase]:
    viewer = access.task(request.auth, task)
    viewer.require_organizer()
    return viewer, viewer.phase(phase)


def show(viewer: Viewer, phase: models.Phase) -> Phase:
    is_open = phase.has_opened() and not phase.has_closed() and not phase.is_frozen
    return Phase.of(phase, is_open=is_open, boards_visible=viewer.sees_board(phase))
