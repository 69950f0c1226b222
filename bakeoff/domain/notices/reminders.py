"""Reminds a team that has no run in a phase that its deadline is near."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from bakeoff.domain.notices import telling
from bakeoff.domain.writes import locked
from bakeoff.models import Board, Entry, Evaluation, Notice, Phase, Submission, Team

NEAR = timedelta(hours=48)

#: A reminder: the ids of a team and of one of its members, and the team's deadline.
_Reminder = tuple[int, int, datetime | None]


def remind() -> None:
    """Write the reminders that have fallen due, and void those that no longer apply.

    Any number of workers may call it: each person is reminded of each deadline once.
    """
    now = timezone.now()
    extended = Entry.objects.filter(extended_until__range=(now, now + NEAR))
    phases = Phase.objects.filter(
        Q(closes__range=(now, now + NEAR))
        | Q(pk__in=extended.values("board__test_set__phase"))
        | Q(pk__in=_reminders().filter(is_void=False).values("phase"))
    )
    for phase in phases.select_related("task"):
        if _wanted(phase) != _standing(phase):
            with locked(phase.task_id):
                for fresh in Phase.objects.filter(pk=phase.pk):
                    _bring_up_to_date(fresh)


def due(phase: Phase, teams: QuerySet[Team]) -> dict[Team, datetime]:
    """Those of these teams that could send a run and have not, each with its near deadline."""
    now = timezone.now()
    if phase.is_frozen or not (phase.closes and phase.has_opened() and phase.task.published):
        return {}
    runs = Submission.objects.filter(
        entry__board__test_set__phase=phase, standing=Submission.Standing.COUNTED
    ).exclude(current__state=Evaluation.State.FAILED)
    idle = teams.filter(status=Team.Status.APPROVED).exclude(entries__submissions__in=runs)
    boards = list(Board.objects.filter(test_set__phase=phase).select_related("test_set"))
    entries = Entry.objects.filter(board__in=boards, team__in=idle).exclude(extended_until=None)
    extended = {
        (each.team_id, each.board_id): each.deadline
        for each in entries.select_related("board__test_set__phase")
    }
    found = {}
    for team in idle.prefetch_related("barred_from"):
        barred = {corpus.pk for corpus in team.barred_from.all()}
        allowed = [board for board in boards if board.test_set.corpus_id not in barred]
        deadlines = {extended.get((team.pk, board.pk)) or phase.closes for board in allowed}
        if near := [each for each in deadlines if now < each <= now + NEAR]:
            found[team] = min(near)
    return found


def _bring_up_to_date(phase: Phase) -> None:
    by_deadline = defaultdict(list)
    for team, deadline in due(phase, phase.task.teams.all()).items():
        by_deadline[deadline].append(team)
    _reminders().filter(phase=phase).update(is_void=True)
    for deadline, teams in by_deadline.items():
        members = Q(team__in=teams, team__memberships__user=F("user"))
        _reminders().filter(members, phase=phase, deadline=deadline).update(is_void=False)
        telling.tell(phase.task, teams, Notice.About.DEADLINE, phase=phase, deadline=deadline)


def _wanted(phase: Phase) -> set[_Reminder]:
    deadlines = {team.pk: at for team, at in due(phase, phase.task.teams.all()).items()}
    members = phase.task.memberships.values_list("team", "user")
    return {(team, user, deadlines[team]) for team, user in members if team in deadlines}


def _standing(phase: Phase) -> set[_Reminder]:
    standing = _reminders().filter(phase=phase, is_void=False)
    return set(standing.values_list("team", "user", "deadline"))


def _reminders() -> QuerySet[Notice]:
    return Notice.objects.filter(about=Notice.About.DEADLINE)
