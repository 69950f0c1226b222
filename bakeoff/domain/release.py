"""Releasing a phase's results and gold, and freezing its official results."""

from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain import boards, evaluations, primaries, rankings
from bakeoff.domain.writes import organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Event, Phase


def release(
    viewer: Viewer,
    phase: Phase,
    *,
    results: str | None = None,
    anonymous: bool | None = None,
    gold_released: bool | None = None,
    post_evaluation: bool | None = None,
) -> None:
    """Change who sees what. Whatever is None stays as it is."""
    given = {"results": results, "anonymous": anonymous, "gold_released": gold_released}
    given["post_evaluation"] = post_evaluation
    changes = {name: value for name, value in given.items() if value is not None}
    with organizing(viewer):
        save(phase, **changes)
        note = "; ".join(f"{name}: {value}" for name, value in changes.items())
        record(viewer, Event.Action.RELEASED, phase, note)


def freeze(viewer: Viewer, phase: Phase) -> None:
    """Rank the phase's boards a last time. Those rankings are never written again."""
    with organizing(viewer):
        phase.refresh_from_db()
        require_unfrozen(phase)
        if phase.test_sets.exclude(pending=None).exists():
            raise Invalid(_("A correction is waiting. Switch to it or discard it, then freeze."))
        if evaluations.unfinished().filter(version__test_set__phase=phase).exists():
            raise Invalid(_("Runs are still being scored. Freeze when they have finished."))
        primaries.settle(viewer.task)
        boards.touch(test_set__phase=phase)
        for board in viewer.boards().filter(test_set__phase=phase):
            rankings.rank(board.pk)
        record(viewer, Event.Action.FROZE, save(phase, frozen_at=timezone.now()))
