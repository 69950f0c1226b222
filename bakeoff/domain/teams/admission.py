"""Approves or refuses many teams in one act."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.teams import teams
from bakeoff.domain.writes import organizing
from bakeoff.errors import Conflict, Invalid

#: The task's lock is held meanwhile.
MOST_AT_ONCE = 200


def decide(viewer: Viewer, seen: Mapping[int, str | None], *, status: str) -> int:
    """Give the teams this status: all of them, or none. Returns how many did not have it yet.

    `seen` has, by id, the status that the organizer saw, or None if any will do.
    """
    if not 0 < len(seen) <= MOST_AT_ONCE:
        raise Invalid(_("Choose from 1 to {count} teams.").format(count=MOST_AT_ONCE))
    with organizing(viewer):
        found = [team for team in viewer.task.teams.all() if team.pk in seen]
        if len(found) < len(seen):
            raise Conflict(
                _("Nothing was done, because one of these teams is not in the task now.")
            )
        changing = [team for team in found if team.status != status]
        if stale := [team for team in changing if seen[team.pk] not in (None, team.status)]:
            message = _("Nothing was done, because the status of these teams has changed: {teams}.")
            now = ", ".join(f"{team} ({team.get_status_display()})" for team in stale)
            raise Conflict(message.format(teams=now))
        for team in changing:
            teams.decide(viewer, team, status=status)
    return len(changing)
