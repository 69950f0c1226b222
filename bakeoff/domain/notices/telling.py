"""Writes notices. Call each of these in the act's own transaction, under the task's lock."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from bakeoff.domain import leases
from bakeoff.domain.notices import outbox
from bakeoff.models import (
    Announcement,
    Corpus,
    Evaluation,
    Mail,
    Membership,
    Notice,
    Phase,
    Submission,
    Task,
    Team,
    Version,
)

About = Notice.About

#: A team's id and a user's.
_Reader = tuple[int, int]

_CLOSED_FIRST = [Phase.Results.ORGANIZERS, Phase.Results.TEAM, Phase.Results.PUBLIC]


def of_waiting(team: Team) -> None:
    organizers = team.task.organizers.values_list("pk", flat=True)
    _add(team.task, About.WAITING, {(team.pk, pk): "" for pk in organizers})


def of_status(team: Team, *, was: str) -> None:
    _change(team.task, [team], About.STATUS, was, team.status)


def of_bar(team: Team, corpus: Corpus, *, is_barred: bool) -> None:
    """One notice, however many runs it disqualifies."""
    was, now = ("", "barred") if is_barred else ("barred", "")
    _change(team.task, [team], About.BAR, was, now, corpus=corpus)


def of_standing(run: Submission, *, was: str) -> None:
    _change(run.team.task, [run.team], About.STANDING, was, run.standing, run=run)


def of_move(run: Submission, *, was: int) -> None:
    """`was` is the id of the track that it has left."""
    _change(run.team.task, [run.team], About.MOVE, str(was), str(run.board.track_id), run=run)


def of_failure(evaluation: Evaluation) -> None:
    """A failure against a correction is no news until the switch, since it may be discarded."""
    for run in Submission.objects.filter(current=evaluation).select_related("entry__team__task"):
        task, teams = run.team.task, [run.team]
        if evaluation.is_rescore:
            _change(task, teams, About.RESCORING, "", "failed")
        else:
            _change(task, teams, About.FAILURE, "", "failed", run=run)


def of_rescoring(old: Version, new: Version) -> None:
    """At a switch, one notice for each team that loses a score by it, however many it loses."""
    lost = Submission.objects.filter(
        current__version=new,
        current__state=Evaluation.State.FAILED,
        evaluations__version=old,
        evaluations__state=Evaluation.State.SCORED,
    )
    task = new.test_set.phase.task
    _change(task, task.teams.filter(entries__submissions__in=lost), About.RESCORING, "", "failed")


def of_release(phase: Phase, *, was: str) -> None:
    """Nobody hears of results being hidden, or of a phase that has none."""
    if _CLOSED_FIRST.index(Phase.Results(phase.results)) <= _CLOSED_FIRST.index(Phase.Results(was)):
        return
    teams = phase.task.teams.filter(status=Team.Status.APPROVED)
    runs = Submission.objects.filter(entry__board__test_set__phase=phase)
    if phase.results == Phase.Results.TEAM:
        teams = teams.filter(entries__submissions__in=runs)
    if runs.exists():
        _change(phase.task, teams, About.RELEASE, was, phase.results, phase=phase)


def of_announcement(posted: Announcement) -> None:
    teams = posted.task.teams.exclude(status=Team.Status.REJECTED)
    tell(posted.task, teams, About.ANNOUNCEMENT, announcement=posted)


def tell(task: Task, teams: Iterable[Team], about: str, **matter: Any) -> None:
    """Give each member of these teams a notice of this matter, unless they have had one."""
    told = set(_earlier(teams, about, matter).values_list("team", "user"))
    _add(task, about, {each: "" for each in _members(teams) if each not in told}, **matter)


def _change(
    task: Task, teams: Iterable[Team], about: str, was: str, now: str, **matter: Any
) -> None:
    """Replace the members' notices of this matter.

    Someone who has not heard of the last change, which this one undoes, hears of neither.
    """
    if was == now:
        return
    earlier = _earlier(teams, about, matter)
    heard = Q(is_read=True) | Q(is_mailed=True) | Q(mails__in=leases.taken(Mail.objects.all()))
    unheard = earlier.exclude(heard).values_list("team", "user", "was")
    known = dict.fromkeys(_members(teams), was)
    known |= {(team, user): state for team, user, state in unheard if (team, user) in known}
    earlier.delete()
    _add(task, about, {each: state for each, state in known.items() if state != now}, **matter)


def _add(task: Task, about: str, known: dict[_Reader, str], **matter: Any) -> None:
    made = Notice.objects.bulk_create(
        Notice(about=about, team_id=team, user_id=user, was=was, **matter)
        for (team, user), was in known.items()
    )
    outbox.post(task, about, made)


def _earlier(teams: Iterable[Team], about: str, matter: dict[str, Any]) -> QuerySet[Notice]:
    return Notice.objects.filter(team__in=teams, about=about, **matter)


def _members(teams: Iterable[Team]) -> list[_Reader]:
    return list(Membership.objects.filter(team__in=teams).values_list("team", "user"))
