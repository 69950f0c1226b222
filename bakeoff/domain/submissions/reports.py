"""What a program said of a run, as far as one person may know it."""

from dataclasses import dataclass, field

from bakeoff.access import Viewer
from bakeoff.models import Halving, Submission


@dataclass
class Report:
    message: str = ""
    log: str = ""
    is_unwrapped: bool = False
    #: Its halves or categories are still being scored.
    is_halving: bool = False
    #: The rest is for organizers. The scores include those that are no column.
    scores: dict[str, float] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    parts_done: int = 0


def read(viewer: Viewer, run: Submission) -> Report | None:
    """None unless a program has scored the run, or failed to."""
    if not run.evaluation.is_program or not run.is_finished:
        return None
    outcome, shown = run.evaluation.outcome, Report()
    halving = Halving.objects.filter(evaluation=run.evaluation).first()
    if viewer.sees_message(run):
        shown.message, shown.is_unwrapped = outcome.message, outcome.is_unwrapped
    if viewer.sees_log(run):
        shown.log = outcome.log
    if halving and viewer.sees_score(run):
        shown.is_halving = halving.finished_at is None
    if viewer.organizes:
        shown.scores = outcome.scores
        if halving:
            shown.doubts, shown.parts_done = halving.doubts, len(halving.outcomes)
    return shown
