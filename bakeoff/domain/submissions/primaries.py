"""Which of a team's runs on a board is its primary one.

It is the first that counts among: the run that an organizer set, the team's pick, and its runs as
the phase's rule prefers them. No other act erases any of these, so undoing it restores the choice.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain.leaderboards.upkeep import changing
from bakeoff.domain.writes import record, text
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Board, Entry, Evaluation, Event, Phase, Submission, Task, Team, Version
from scoring.ranking import merit


class _Run(NamedTuple):
    pk: int
    entry: int
    standing: str
    moved_from: int | None
    metrics: dict[str, float | None]


def of_board(board: Board, *, entry: Entry | None = None) -> dict[int, int]:
    """The primary run's id for each entry that has one."""
    entries = board.entries.filter(pk=entry.pk) if entry else board.entries.all()
    if board.phase.is_frozen:
        return dict(entries.exclude(official=None).values_list("pk", "official"))
    return _primaries(board, entries, board.test_set.version, board.phase.task.ranking_metric)


def foreseen(board: Board, version: Version, metric: str) -> dict[int, int]:
    """`of_board`, as it would be after a switch to this version and metric."""
    return _primaries(board, board.entries.all(), version, metric, _due(board))


def as_seen(viewer: Viewer, entry: Entry) -> int | None:
    """The entry's primary run, unless naming it would give away hidden scores."""
    if entry.pk is None:
        return None
    primary = of_board(entry.board, entry=entry).get(entry.pk)
    was_picked = primary in (entry.chosen_id, entry.appointed_id)
    return primary if was_picked or viewer.sees_default_primary(entry.board.phase) else None


def choose(viewer: Viewer, run: Submission) -> None:
    """Make this run its team's pick on its board."""
    with changing(viewer, run) as run:
        viewer.require_choice(run)
        _require_candidate(run)
        if appointed(run.entry) not in (None, run):
            raise overruled()
        Entry.objects.filter(pk=run.entry_id).update(chosen=run)


def clear(viewer: Viewer, run: Submission) -> None:
    """If this run is its team's pick, leave the choice to the phase's rule again."""
    with changing(viewer, run) as run:
        viewer.require_choice(run)
        Entry.objects.filter(pk=run.entry_id, chosen=run).update(chosen=None)


def appoint(viewer: Viewer, run: Submission, *, reason: str) -> None:
    """As an organizer, make this run primary, whatever the team's pick and deadline."""
    viewer.require_organizer()
    if not text(reason):
        raise Invalid(_("Give the reason. The team will see it."))
    with changing(viewer, run) as run:
        require_unfrozen(run)
        _require_candidate(run)
        entry = Entry.objects.filter(pk=run.entry_id)
        appointment = {"appointed": run, "appointed_reason": text(reason)}
        if entry.exclude(**appointment).update(**appointment):
            record(viewer, Event.Action.PRIMARY_SET, run, f"{run.team}: {reason}")


def unappoint(viewer: Viewer, run: Submission) -> None:
    """Undo `appoint`: the team's pick, or else the phase's rule, holds again."""
    viewer.require_organizer()
    with changing(viewer, run) as run:
        require_unfrozen(run)
        entry = Entry.objects.filter(pk=run.entry_id, appointed=run)
        if entry.update(appointed=None, appointed_reason=""):
            record(viewer, Event.Action.PRIMARY_UNSET, run, str(run.team))


def settle(task: Task) -> None:
    """Note the preferences that are due. Call it before anything that could change them."""
    closed = Board.objects.with_related().filter(
        track__task=task,
        test_set__phase__frozen_at=None,
        test_set__phase__closes__lt=timezone.now(),
    )
    for board in closed:
        Entry.objects.bulk_update(_due(board), ["preference", "noted_at"], batch_size=200)


def appointed(entry: Entry) -> Submission | None:
    """The run that an organizer set, while it counts on this board."""
    run = entry.appointed
    return run if run and run.entry_id == entry.pk and run.is_counted else None


def overruled() -> Forbidden:
    return Forbidden(_("An organizer has set your primary run on this board. Ask them."))


def _require_candidate(run: Submission) -> None:
    if run.post_evaluation or not run.is_counted or run.state == Evaluation.State.FAILED:
        raise Invalid(_("This run does not count, so it cannot be primary. Pick another."))


def _primaries(
    board: Board,
    entries: QuerySet[Entry],
    version: Version,
    metric: str,
    about_to_settle: Sequence[Entry] = (),
) -> dict[int, int]:
    entries = entries.filter(team__status=Team.Status.APPROVED)
    by_rule = _by_rule(board, entries, version, metric)
    picks = Entry.objects.filter(board__test_set=board.test_set_id, team__in=entries.values("team"))
    picked = set(picks.exclude(chosen=None).values_list("chosen", flat=True))
    found = {
        entry.pk: _primary(entry, by_rule[entry.team_id], picked)
        for entry in [*entries, *about_to_settle]
    }
    return {entry: run for entry, run in found.items() if run}


def _primary(entry: Entry, by_rule: Sequence[_Run], picked: set[int]) -> int | None:
    """`picked` holds the teams' picks on every track."""
    here = [r for r in by_rule if (r.entry, r.standing) == (entry.pk, Submission.Standing.COUNTED)]
    counted = [run.pk for run in here]
    choices = [entry.appointed_id, entry.chosen_id]
    if all(run.moved_from for run in here):  # Then a pick follows its run to this track.
        choices += [pk for pk in counted if pk in picked]
    # Runs that were scored after the note was made compete with the favourite of that time.
    noted = [pk for pk in entry.preference if pk in counted] if entry.is_settled else []
    choices += [pk for pk in counted if pk not in noted[1:]]
    return next((pk for pk in choices if pk in counted), None)


def _by_rule(
    board: Board, entries: QuerySet[Entry], version: Version, metric: str
) -> Mapping[int, list[_Run]]:
    """Each team's scored runs on all tracks of the test set, the rule's favourite first."""
    rows = version.evaluations.filter(
        state=Evaluation.State.SCORED, submission__entry__team__in=entries.values("team")
    ).order_by("submission__received_at", "submission_id")
    of_run = (f"submission__{name}" for name in ("entry__team", "pk", *_Run._fields[1:-1]))
    by_team: dict[int, list[_Run]] = defaultdict(list)
    for team, *run in rows.values_list(*of_run, "metrics"):
        by_team[team].append(_Run(*run))
    higher_is_better = version.rubric.metric(metric).higher_is_better
    for runs in by_team.values():
        if board.phase.primary == Phase.Primary.LATEST:
            runs.reverse()
        else:
            runs.sort(key=lambda run: -merit(run.metrics.get(metric), higher_is_better))
    return by_team


def _due(board: Board) -> list[Entry]:
    """The entries whose deadline has passed with no note, each with its note, unsaved."""
    now, entries = timezone.now(), board.entries.all()
    due = [entry for entry in entries if entry.is_past_deadline(now) and not entry.is_settled]
    if due:
        runs = _by_rule(board, entries, board.test_set.version, board.phase.task.ranking_metric)
        for entry in due:
            entry.preference, entry.noted_at = [run.pk for run in runs[entry.team_id]], now
    return due
