"""What loading a plan would do to the task as it is now."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from bakeoff.domain import names
from bakeoff.domain.loads.plan import Plan, PlannedRun, PlannedTeam
from bakeoff.models import Board, Entry, Load, Submission, Task, Team
from scoring.language import gettext as _
from scoring.language import joined

#: The ids of the track that a run is on, and of the one that it was moved from, if any.
_Tracks = set[int | None]


@dataclass(frozen=True)
class Outlook:
    plan: Plan
    #: By planned name, the teams that are there already. They get their runs, and stay as they are.
    existing: Mapping[str, Team]
    boards: Mapping[int, Board]
    new_teams: list[PlannedTeam]
    new_runs: list[PlannedRun]
    #: How many of its runs their teams have already.
    present: int
    #: The plan's, and why others of its runs cannot be loaded now.
    faults: list[str]

    @property
    def is_empty(self) -> bool:
        return not (self.new_teams or self.new_runs)


def of(load: Load) -> Outlook:
    """A load that is done shows what it made."""
    task, plan = load.task, Plan.model_validate(load.plan)
    boards = {each.pk: each for each in Board.objects.with_related().filter(track__task=task)}
    if load.state != Load.State.READY:
        made = [each for each in plan.teams if each.is_made]
        return Outlook(plan, {}, boards, made, plan.runs, 0, plan.faults)
    known = _teams_by_name(task)
    existing = {x.name: known[key] for x in plan.teams if (key := names.key(x.name)) in known}
    sent, barred = _sent(task), set(task.teams.values_list("pk", "barred_from"))
    new, present, faults = [], 0, list(plan.faults)
    for run in plan.runs:
        board, team = boards.get(run.board), existing.get(run.team)
        if board and team and _take(sent[team.pk, board.test_set_id, run.sha256], board):
            present += 1
        elif fault := _obstacle(run, board, team, barred):
            faults.append(joined(": ", [run.path, fault]))
        else:
            new.append(run)
    left_bare = {run.team for run in plan.runs} - {run.team for run in new}
    teams = [each for each in plan.teams if each.name not in existing.keys() | left_bare]
    return Outlook(plan, existing, boards, teams, new, present, faults)


def _teams_by_name(task: Task) -> dict[str, Team]:
    """By `names.key`. A team also answers to its name in frozen results, or in an earlier load."""
    teams = task.teams.prefetch_related("memberships__user").in_bulk()
    earlier = task.loads.filter(state=Load.State.LOADED).values_list("plan__teams", flat=True)
    frozen = Entry.objects.filter(team__task=task).exclude(frozen_name="")
    named = [
        *((each["name"], each["id"]) for planned in earlier for each in planned),
        *frozen.values_list("frozen_name", "team").distinct(),
        *((team.name, pk) for pk, team in teams.items()),
    ]
    return {names.key(name): teams[pk] for name, pk in named if pk in teams}


def _sent(task: Task) -> defaultdict[tuple[int, int, str], list[_Tracks]]:
    """By team, test set and file, the runs that the task has."""
    found: defaultdict[tuple[int, int, str], list[_Tracks]] = defaultdict(list)
    for team, test_set, sha256, *tracks in Submission.objects.filter(
        entry__team__task=task
    ).values_list(
        "entry__team", "entry__board__test_set", "file__sha256", "entry__board__track", "moved_from"
    ):
        found[team, test_set, sha256].append(set(tracks))
    return found


def _take(twins: list[_Tracks], board: Board) -> bool:
    """Each run that is there answers for one in the archive: two systems may write the same."""
    fitting = sorted(
        (each for each in twins if board.track_id in each), key=lambda x: None not in x
    )
    if fitting:
        twins.remove(fitting[0])
    return bool(fitting)


def _obstacle(
    run: PlannedRun, board: Board | None, team: Team | None, barred: set[tuple[int, int]]
) -> str:
    if board and board.phase.is_frozen:
        return _("This phase's official results are frozen and cannot change.")
    if board is None or board.test_set.active_id != run.version:
        return _("Its board or its data has changed since it was checked. Send the archive again.")
    if team and (team.pk, board.corpus.pk) in barred:
        return _("This team is barred from {corpus}.").format(corpus=board.corpus)
    return ""
