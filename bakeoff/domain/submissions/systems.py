"""A system is a team's runs that were uploaded under one name. One act picks all of them."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, allows, require_unfrozen
from bakeoff.domain import bulk
from bakeoff.domain.leaderboards.upkeep import changing, rank_again
from bakeoff.domain.submissions import primaries
from bakeoff.errors import Invalid
from bakeoff.models import Entry, Evaluation, Submission


@dataclass(frozen=True)
class Picks:
    runs: list[Submission]
    #: About the team's other boards, which stay as they are.
    warnings: list[str]


def foreseen(viewer: Viewer, run: Submission) -> Picks:
    """What `choose` would do: on each board of the phase, the system's latest counted run."""
    candidates = _of_team(run).filter(standing=Submission.Standing.COUNTED)
    candidates = candidates.exclude(current__state=Evaluation.State.FAILED)
    oldest_first = list(candidates.select_related("entry__appointed").reverse())
    latest = {each.entry_id: each for each in oldest_first if each.system == run.system}
    runs, lacking, fixed = [], [], []
    for entry in sorted({each.entry for each in oldest_first}, key=lambda each: each.board_id):
        if (own := latest.get(entry.pk)) is None:
            lacking.append(entry)
        elif allows(viewer.require_choice, own) and primaries.appointed(entry) in (None, own):
            runs.append(own)
        else:
            fixed.append(entry)
    reasons = {
        _("This system has no run on these boards, so they stay as they are: {boards}."): lacking,
        _(
            "A deadline or an organizer has fixed your primary run on these boards: {boards}."
        ): fixed,
    }
    warnings = [
        message.format(boards="; ".join(str(entry.board) for entry in entries))
        for message, entries in reasons.items()
        if entries
    ]
    return Picks(runs, warnings)


def choose(viewer: Viewer, run: Submission) -> Picks:
    """Make this run's system its team's pick, wherever that can still be done."""
    with changing(viewer, run) as run:
        _require_official(viewer, run)
        picks = foreseen(viewer, run)
        if not picks.runs:
            raise Invalid(_("This system has no run that counts. Pick another."))
        bulk.update_each(Entry, "chosen", {each.entry_id: each.pk for each in picks.runs})
        _rank_again(picks.runs)
    return picks


def picked(run: Submission) -> QuerySet[Submission]:
    """The runs of its system that are the team's picks."""
    picks = run.team.entries.exclude(chosen=None).values("chosen")
    return _of_team(run).filter(system=run.system, pk__in=picks)


def clear(viewer: Viewer, run: Submission) -> None:
    """Wherever its system is the team's pick, leave the choice to the phase's rule again."""
    with changing(viewer, run) as run:
        _require_official(viewer, run)
        runs = [each for each in picked(run) if allows(viewer.require_choice, each)]
        Entry.objects.filter(chosen__in=runs).update(chosen=None)
        _rank_again(runs)


def spans_boards(run: Submission) -> bool:
    return _of_team(run).filter(system=run.system).exclude(entry=run.entry_id).exists()


def _of_team(run: Submission) -> QuerySet[Submission]:
    return Submission.objects.with_related().filter(
        entry__team=run.team, entry__board__test_set__phase=run.board.phase, post_evaluation=False
    )


def _require_official(viewer: Viewer, run: Submission) -> None:
    viewer.require_choice(run)
    require_unfrozen(run.board.phase)


def _rank_again(runs: list[Submission]) -> None:
    """A pick follows a run that was moved, so it bears on every track."""
    rank_again(test_set__in={run.board.test_set_id for run in runs})
