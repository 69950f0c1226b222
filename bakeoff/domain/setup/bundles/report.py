"""What an import changed or left out, kept in the audit log for organizers to read again."""

from collections.abc import Sequence

from bakeoff.access import Viewer
from bakeoff.domain.writes import line, record
from bakeoff.models import Event

#: It is found again by this, so it is not translated.
_SUBJECT = "Report of the import"


def keep(viewer: Viewer, notes: Sequence[str]) -> None:
    if notes:
        record(viewer, Event.Action.CREATED, _SUBJECT, "\n".join(map(line, notes)))


def read(viewer: Viewer) -> list[str]:
    viewer.require_organizer()
    kept = viewer.task.events.filter(action=Event.Action.CREATED, subject=_SUBJECT)
    return [note for event in kept for note in event.note.splitlines()]
