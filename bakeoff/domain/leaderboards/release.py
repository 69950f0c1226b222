"""Releasing a phase's results and gold, and freezing its official results."""

from datetime import datetime
from typing import Any

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff import zones
from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain import bulk
from bakeoff.domain.evaluation import evaluations, halvings
from bakeoff.domain.leaderboards import computing, swapping, upkeep
from bakeoff.domain.leaderboards.computing import Plan
from bakeoff.domain.leaderboards.imported import cautions
from bakeoff.domain.notices import telling
from bakeoff.domain.submissions import arrivals
from bakeoff.domain.writes import amend, fresh, organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Entry, Evaluation, Event, Phase, Submission, Team, TestSet, Version

#: The values of each setting, the most closed first.
_CLOSED_FIRST: dict[str, list[Any]] = {
    "results": [Phase.Results.ORGANIZERS, Phase.Results.TEAM, Phase.Results.PUBLIC],
    "anonymous": [True, False],
    "post_evaluation": [False, True],
}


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
        so_far, was = most_closed(fresh(phase)), phase.results
        if note := amend(phase, **changes):
            save(phase, most_closed=so_far)
            record(viewer, Event.Action.RELEASED, phase, note)
            telling.of_release(phase, was=was)
        if phase.gold_released:
            save(phase, gold_out_since=phase.gold_out_since or timezone.now())
            shown = phase.test_sets.values("active")
            Version.objects.filter(pk__in=shown).update(gold_exposed=True)


def most_closed(phase: Phase) -> dict[str, Any]:
    """The most closed value that each release setting has ever had, its present one included."""
    present = {name: getattr(phase, name) for name in _CLOSED_FIRST}
    earlier = present | phase.most_closed
    return {
        name: min(present[name], earlier[name], key=values.index)
        for name, values in _CLOSED_FIRST.items()
    }


def gold_warnings(phase: Phase) -> list[str]:
    """What to know before releasing this phase's gold."""
    if phase.gold_released:
        return []
    warnings = []
    if not phase.is_frozen and not phase.has_closed():
        warnings.append(_("This phase has not ended, so a team could upload the gold as its run."))
    if not phase.is_frozen and (teams := _extended(phase)):
        message = _("Releasing the gold ends these teams' extensions for good: {teams}.")
        warnings.append(message.format(teams=teams))
    ours = phase.test_sets.values("active__clean_gold__sha256")
    others = phase.task.phases.filter(frozen_at=None, gold_released=False).exclude(pk=phase.pk)
    for other in others.filter(test_sets__active__clean_gold__sha256__in=ours).distinct():
        warnings.append(_("The phase “{phase}” has the same gold.").format(phase=other))
    return warnings


def reopening_warnings(phase: Phase) -> list[str]:
    """What to know before changing this phase's dates."""
    if phase.gold_out_since and phase.has_closed() and not phase.is_frozen:
        return [_("This phase's gold has been released. If you reopen it, teams can upload that.")]
    return []


def freeze_warnings(phase: Phase) -> list[str]:
    """What to know before freezing this phase."""
    warnings = []
    if not phase.has_opened():
        warnings.append(_("This phase has not opened. Once frozen, it takes no official run."))
    elif not phase.has_closed():
        warnings.append(_("This phase has not ended. Once frozen, it takes no more official runs."))
    if teams := _extended(phase):
        warnings.append(_("These teams' extensions would end: {teams}.").format(teams=teams))
    runs = Submission.objects.filter(
        entry__in=_entries(phase), standing=Submission.Standing.COUNTED
    )
    outsiders = Team.objects.filter(entries__submissions__in=runs).exclude(
        status=Team.Status.APPROVED
    )
    if teams := ", ".join(map(str, outsiders.distinct())):
        message = _("These teams are not approved, so would be left out for good: {teams}.")
        warnings.append(message.format(teams=teams))
    if count := runs.filter(current__state=Evaluation.State.FAILED).count():
        message = _("Runs that could not be scored, and would be left out for good: {count}.")
        warnings.append(message.format(count=count))
    for test_set in phase.test_sets.exclude(imported={}):
        warnings += [f"{test_set.corpus}: {each}" for each in cautions.of_test_set(test_set)]
    return warnings


def freeze(viewer: Viewer, phase: Phase) -> None:
    """Bring the phase's rankings up to date. They are never written again.

    Every upload that came in time, and before this call, is in them.
    """
    viewer.require_organizer()
    asked_at = timezone.now()
    arrivals.wait_for(viewer.task.slug, _last_call(phase, asked_at))

    def plan() -> list[Plan]:
        viewer.require_organizer()
        require_unfrozen(fresh(phase))
        _require_complete(phase, asked_at)
        return [Plan.as_it_stands(board) for board in viewer.boards().filter(test_set__phase=phase)]

    with swapping.ranked_ahead(viewer, plan) as outcomes:
        upkeep.rank_again(test_set__phase=phase)
        for outcome in outcomes:
            computing.store(outcome)
            bulk.update_each(Entry, "official", outcome.primaries)
        names = Team.objects.filter(pk=OuterRef("team")).values("name")
        _entries(phase).update(frozen_name=Subquery(names))
        record(viewer, Event.Action.FROZE, save(phase, frozen_at=asked_at))


def _require_complete(phase: Phase, asked_at: datetime) -> None:
    test_sets: QuerySet[TestSet] = phase.test_sets.all()
    if test_sets.exclude(pending=None).exists():
        raise Invalid(_("A correction is waiting. Switch to it or discard it, then freeze."))
    if not arrivals.are_checked(phase.task.slug, _last_call(phase, asked_at)):
        raise Invalid(_("Uploads that came in time are still being checked. Freeze in a minute."))
    if evaluations.unfinished().filter(version__test_set__phase=phase).exists():
        raise Invalid(_("Runs are still being scored. Freeze when they have finished."))
    if halvings.unfinished().filter(evaluation__version__in=test_sets.values("active")).exists():
        raise Invalid(_("Intervals are still being computed. Freeze when they have finished."))
    computing.require_rankable(each.version for each in test_sets)


def _last_call(phase: Phase, asked_at: datetime) -> datetime:
    """The time by which an upload must have come to be official."""
    if phase.closes is None:
        return asked_at
    extended = _entries(phase).aggregate(last=Max("extended_until"))["last"]
    return min(asked_at, max(phase.closes, extended or phase.closes))


def _extended(phase: Phase) -> str:
    """The teams whose extensions still run, each with its last deadline."""
    if phase.closes is None or phase.gold_out_since:
        return ""
    running = _entries(phase).filter(extended_until__gt=max(timezone.now(), phase.closes))
    ends = running.values_list("team__name").annotate(Max("extended_until")).order_by("team__name")
    return ", ".join(f"{team} ({zones.spell(until, phase.zone)})" for team, until in ends)


def _entries(phase: Phase) -> QuerySet[Entry]:
    return Entry.objects.filter(board__test_set__phase=phase)
