"""Which of a team's runs on a board is its primary one."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import boards
from bakeoff.domain.writes import locked
from bakeoff.errors import Invalid
from bakeoff.models import Board, Entry, Evaluation, Phase, Submission, Task
from scoring.ranking import merit


@dataclass(frozen=True)
class _Run:
    pk: int
    state: str
    score: float | None


def of_board(board: Board, *, entry: Entry | None = None) -> dict[int, int]:
    """The primary run's id for each entry that has one, by the active version."""
    metric = board.phase.task.metric
    entries = board.entries.filter(pk=entry.pk) if entry else board.entries.all()
    rows = Submission.objects.filter(
        entry__in=entries, standing=Submission.Standing.COUNTED, post_evaluation=False
    ).order_by("received_at", "id")
    runs: dict[int, list[_Run]] = defaultdict(list)
    for owner, pk, state, metrics in rows.values_list(
        "entry", "pk", "current__state", "current__metrics"
    ):
        runs[owner].append(_Run(pk, state or "", (metrics or {}).get(metric.name)))
    primaries = {}
    for pk, settled, chosen in entries.values_list("pk", "settled", "chosen"):
        scored = [run for run in runs[pk] if run.state == Evaluation.State.SCORED]
        if any(run.pk == settled for run in runs[pk]):
            primaries[pk] = settled
        elif any(run.pk == chosen for run in scored):
            primaries[pk] = chosen
        elif scored:
            primaries[pk] = _default(board.phase, scored, metric.higher_is_better)
    return primaries


def _default(phase: Phase, scored: Sequence[_Run], higher_is_better: bool) -> int:
    if phase.primary == Phase.Primary.LATEST:
        return scored[-1].pk
    return max(scored, key=lambda run: merit(run.score, higher_is_better)).pk


def as_seen(viewer: Viewer, entry: Entry) -> int | None:
    """The entry's primary run, unless naming it would give away hidden scores."""
    if entry.pk is None:
        return None
    primary = of_board(entry.board, entry=entry).get(entry.pk)
    known = viewer.sees_default_primary(entry.board.phase) or primary == entry.chosen_id
    return primary if known else None


def choose(viewer: Viewer, run: Submission) -> None:
    """Make this run its team's primary one on its board."""
    with locked(viewer.task.pk):
        run = Submission.objects.whole().get(pk=run.pk)
        viewer.require_choice(run)
        if run.post_evaluation or not run.is_counted or run.state == Evaluation.State.FAILED:
            raise Invalid(_("This run does not count, so it cannot be primary. Pick another."))
        Entry.objects.filter(pk=run.entry_id).update(chosen=run, settled=None)
        boards.touch(pk=run.board.pk)


def due(board: Board) -> Mapping[int, int]:
    """The primary runs of the entries whose deadline has passed and whose runs are all scored."""
    now = timezone.now()
    if not board.phase.has_closed():
        return {}
    still_open = {
        *board.entries.filter(extended_until__gte=now).values_list("pk", flat=True),
        *board.entries.filter(
            settled=None, submissions__current__state__in=Evaluation.UNFINISHED
        ).values_list("pk", flat=True),
    }
    return {entry: run for entry, run in of_board(board).items() if entry not in still_open}


def settle(task: Task) -> None:
    """Note the primary runs that are due. Call it before anything that could change them."""
    for board in Board.objects.whole().filter(track__task=task, test_set__phase__frozen_at=None):
        settled = [Entry(pk=entry, settled_id=run) for entry, run in due(board).items()]
        Entry.objects.bulk_update(settled, ["settled"], batch_size=200)
