"""What an import changed or left out, kept in the audit log for organizers to read again."""

from collections.abc import Sequence

from bakeoff.access import Viewer
from bakeoff.domain.writes import line, record
from bakeoff.models import Event
from scoring.language import gettext, gettext_noop, joined

#: It is found again by this.
_SUBJECT = gettext_noop("Report of the import")


def keep(viewer: Viewer, notes: Sequence[str]) -> None:
    if notes:
        record(viewer, Event.Action.CREATED, gettext(_SUBJECT), joined("\n", map(line, notes)))


def read(viewer: Viewer) -> list[str]:
    viewer.require_organizer()
    kept = viewer.task.events.filter(action=Event.Action.CREATED, subject=gettext(_SUBJECT))
    return [note for event in kept for note in event.note.splitlines()]
