"""Which of a team's runs on a board is its primary one.

It is the first that counts among: the run that an organizer set, the team's pick, and its runs as
the phase's rule prefers them. No other act erases any of these, so undoing it restores the choice.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from django.db.models import Q, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic_core import from_json

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain import bulk
from bakeoff.domain.leaderboards.upkeep import changing, rank_again
from bakeoff.domain.writes import record, text
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Board, Entry, Evaluation, Event, Phase, Submission, Task, Team, Version
from scoring.ranking import merit


class _Run(NamedTuple):
    pk: int
    entry: int
    standing: str
    moved_from: int | None
    #: As JSON, which is read only if the team has runs to choose from.
    metrics: str


def of_board(board: Board) -> dict[int, int]:
    """The primary run's id for each entry that has one."""
    if board.phase.is_frozen:
        return dict(board.entries.exclude(official=None).values_list("pk", "official"))
    return foreseen(board, board.test_set.version, board.corpus.subtask.ranking_metric, [])


def foreseen(board: Board, version: Version, metric: str, notes: Sequence[Entry]) -> dict[int, int]:
    """`of_board` for an unfrozen board, by this version and metric, with these `due` notes."""
    entries = board.entries.filter(team__status=Team.Status.APPROVED)
    teams, noted = entries.values("team"), {entry.pk: entry for entry in notes}
    scored, picked = _scored([version], teams), _picked([version], teams)
    found = {}
    for entry in entries:
        runs = _by_rule(scored[version.pk, entry.team_id], board.phase, version, metric)
        found[entry.pk] = _primary(noted.get(entry.pk, entry), runs, picked)
    return {entry: run for entry, run in found.items() if run}


def as_seen(viewer: Viewer, entry: Entry) -> int | None:
    """The entry's primary run, unless naming it would give away hidden scores."""
    return each_as_seen(viewer, [entry]).get(entry.pk)


def each_as_seen(viewer: Viewer, entries: Iterable[Entry]) -> dict[int, int]:
    """`as_seen` by entry's id, on any number of boards in two queries."""
    saved = {entry for entry in entries if entry.pk}
    return {
        entry.pk: run
        for entry, run in _of_entries(saved).items()
        if run and (_is_pick(entry, run) or viewer.sees_default_primary(entry.board.phase))
    }


def choose(viewer: Viewer, run: Submission) -> None:
    """Make this run its team's pick on its board."""
    with changing(viewer, run) as run:
        viewer.require_choice(run)
        _require_candidate(run)
        if appointed(run.entry) not in (None, run):
            raise overruled()
        Entry.objects.filter(pk=run.entry_id).update(chosen=run)
        _rank_where_moved(run)


def clear(viewer: Viewer, run: Submission) -> None:
    """If this run is its team's pick, leave the choice to the phase's rule again."""
    with changing(viewer, run) as run:
        viewer.require_choice(run)
        Entry.objects.filter(pk=run.entry_id, chosen=run).update(chosen=None)
        _rank_where_moved(run)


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
        note(due(board))


def due(board: Board) -> list[Entry]:
    """The entries whose deadline has passed with no note, each with its note, unsaved."""
    now, phase = timezone.now(), board.phase
    if not phase.has_closed():
        return []
    surely_settled = Q(extended_until=None, noted_at__gt=phase.closes)
    entries = board.entries.exclude(surely_settled)
    found = [entry for entry in entries if entry.is_past_deadline(now) and not entry.is_settled]
    if found:
        version, metric = board.test_set.version, board.corpus.subtask.ranking_metric
        scored = _scored([version], entries.values("team"))
        for entry in found:
            runs = _by_rule(scored[version.pk, entry.team_id], phase, version, metric)
            entry.preference, entry.noted_at = [run.pk for run in runs], now
    return found


def note(entries: Iterable[Entry]) -> None:
    """Store the notes that are `due`."""
    preferences = {entry.pk: entry.preference for entry in entries}
    bulk.update_each(Entry, "preference", preferences, noted_at=timezone.now())


def appointed(entry: Entry) -> Submission | None:
    """The run that an organizer set, while it counts on this board."""
    run = entry.appointed
    return run if run and run.entry_id == entry.pk and run.is_counted else None


def overruled() -> Forbidden:
    return Forbidden(_("An organizer has set your primary run on this board. Ask them."))


def _rank_where_moved(run: Submission) -> None:
    """A pick follows its run to another track, so a change of pick bears on that board too."""
    moved = Submission.objects.filter(entry__team=run.team).exclude(moved_from=None)
    rank_again(test_set=run.board.test_set, pk__in=moved.values("entry__board"))


def _require_candidate(run: Submission) -> None:
    if run.post_evaluation or not run.is_counted or run.state == Evaluation.State.FAILED:
        raise Invalid(_("This run does not count, so it cannot be primary. Pick another."))


def _is_pick(entry: Entry, run: int) -> bool:
    return run in (entry.chosen_id, entry.appointed_id)


def _of_entries(entries: Collection[Entry]) -> dict[Entry, int | None]:
    """`of_board` for some entries, each of which comes with its team and its board."""
    found = {entry: entry.official_id for entry in entries if entry.board.phase.is_frozen}
    live = [entry for entry in entries if entry not in found and entry.team.is_approved]
    versions, teams = {e.board.test_set.version for e in live}, {e.team_id for e in live}
    scored, picked = _scored(versions, teams), _picked(versions, teams)
    for entry in live:
        phase, version = entry.board.phase, entry.board.test_set.version
        runs = scored[version.pk, entry.team_id]
        runs = _by_rule(runs, phase, version, entry.board.corpus.subtask.ranking_metric)
        found[entry] = _primary(entry, runs, picked)
    return found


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


def _by_rule(runs: list[_Run], phase: Phase, version: Version, metric: str) -> list[_Run]:
    """Runs that come in order of arrival, with the rule's favourite first."""
    if phase.primary == Phase.Primary.LATEST or len(runs) < 2:
        return runs[::-1]
    higher_is_better = version.rubric.metric(metric).higher_is_better
    return sorted(
        runs, key=lambda run: -merit(from_json(run.metrics).get(metric), higher_is_better)
    )


def _scored(
    versions: Collection[Version], teams: Iterable[object]
) -> Mapping[tuple[int, int], list[_Run]]:
    """By version's and team's id, the scored runs on all tracks, in order of arrival."""
    rows = Evaluation.objects.filter(
        version__in=versions, state=Evaluation.State.SCORED, submission__entry__team__in=teams
    ).order_by("submission__received_at", "submission_id")
    of_run = (f"submission__{name}" for name in ("entry__team", "pk", *_Run._fields[1:-1]))
    found: dict[tuple[int, int], list[_Run]] = defaultdict(list)
    for version, team, *run in rows.values_list("version", *of_run, Cast("metrics", TextField())):
        found[version, team].append(_Run(*run))
    return found


def _picked(versions: Collection[Version], teams: Iterable[object]) -> set[int]:
    """The teams' picks on all tracks of these versions' test sets."""
    test_sets = [version.test_set_id for version in versions]
    entries = Entry.objects.filter(board__test_set__in=test_sets, team__in=teams)
    return set(entries.exclude(chosen=None).values_list("chosen", flat=True))
