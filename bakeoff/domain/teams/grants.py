"""Extra runs and time for one team. Each grant is kept, so that it can be taken back exactly."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from bakeoff import zones
from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import fresh, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Board, Entry, Event, Grant, Team
from scoring.language import gettext as _
from scoring.language import joined


def grant(
    viewer: Viewer,
    team: Team,
    chosen: Collection[Board],
    *,
    extra_runs: int = 0,
    until: datetime | None = None,
) -> Grant:
    """Add runs to a team's quota on these boards, or move its deadline there.

    Every part of it must do something on every board, or it is refused.
    """
    if not chosen or (not extra_runs and until is None):
        raise Invalid(_("Give a number of runs, a new deadline, or both."))
    with organizing(viewer):
        current = viewer.boards().filter(pk__in=[board.pk for board in chosen])
        fresh(team)
        entries = [upkeep.entry(team, board) for board in current]
        for entry in entries:
            if reason := _why_useless(entry, extra_runs, until):
                message = _("Nothing was granted, since it would do nothing on {board}. {reason}")
                raise Invalid(message.format(board=entry.board, reason=reason))
        primaries.settle(viewer.task)
        for entry in entries:
            if entry.pk is None:
                entry.save()
        made = Grant.objects.create(team=team, extra_runs=extra_runs, until=until)
        made.entries.set(entries)
        _add_up(entries)
        record(viewer, Event.Action.GRANTED, team, describe(made))
    return made


def take_back(viewer: Viewer, team: Team, pk: int) -> None:
    """Undo a grant, if it still stands. Runs that were sent under it stay."""
    with organizing(viewer):
        for made in team.grants.filter(pk=pk):
            record(viewer, Event.Action.GRANT_TAKEN_BACK, team, describe(made))
            entries = list(made.entries.all())
            made.delete()
            _add_up(entries)


def describe(made: Grant) -> str:
    return describe_each([made])[made]


def describe_each(grants: Sequence[Grant]) -> dict[Grant, str]:
    """Each grant in words, in one query."""
    boards: QuerySet[Any] = Board.objects.with_related().filter(entries__grants__in=grants)
    places = defaultdict(list)
    for place in boards.annotate(grant=F("entries__grants")):
        places[place.grant].append(place)
    return {made: _in_words(made, places[made.pk]) for made in grants}


def _in_words(made: Grant, places: Sequence[Board]) -> str:
    what = [_("Extra runs: {count}.").format(count=made.extra_runs)] * bool(made.extra_runs)
    if made.until and places:
        phase = places[0].phase
        what.append(_("Deadline: {time}.").format(time=zones.spell(made.until, phase.zone)))
        if any(end and end < made.until for end in (phase.gold_out_since, phase.frozen_at)):
            what.append(_("It ended early, when the gold was released or the results frozen."))
    return joined(" ", [*what, _("Boards: {boards}.").format(boards=joined("; ", places))])


def _why_useless(entry: Entry, extra_runs: int, until: datetime | None) -> str:
    phase = entry.board.phase
    if extra_runs and phase.runs_total is None and phase.runs_per_day is None:
        return _("That board has no quota to raise.")
    if phase.is_frozen:
        return _("That board's results are frozen.") if until or not phase.post_evaluation else ""
    if until is None:
        is_late = entry.is_past_deadline(timezone.now())
        return _("The team's deadline has passed. Give it a new one too.") if is_late else ""
    if phase.closes is None:
        return _("That board has no deadline to extend.")
    if phase.gold_out_since:
        return _("The gold has been released, so its deadline cannot be extended.")
    if until <= max(phase.closes, timezone.now()) or until == entry.extended_until:
        return _("Give a new time that lies ahead, and after the phase's own deadline.")
    return ""


def _add_up(entries: Iterable[Entry]) -> None:
    """Extra runs add up. Of several deadlines, the one granted last holds."""
    for entry in entries:
        grants = list(entry.grants.all())
        entry.extra_runs = sum(each.extra_runs for each in grants)
        entry.extended_until = next((each.until for each in reversed(grants) if each.until), None)
        entry.save(update_fields=["extra_runs", "extended_until"])
        upkeep.rank_again(
            pk=entry.board_id
        )  # While a deadline lies ahead, the rule applies afresh.
