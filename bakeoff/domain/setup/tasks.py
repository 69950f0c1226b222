"""Creating a task and changing its settings."""

from copy import copy
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.notices import telling
from bakeoff.domain.setup import checklist
from bakeoff.domain.writes import amend, organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Announcement, Event, Invitation, Submission, Subtask, Task, User

Action = Event.Action


@transaction.atomic
def create(person: access.Person, first: Subtask, **fields: Any) -> Viewer:
    """Make a draft that this person organizes, with a first subtask from `subtasks.unsaved`."""
    user = access.require_task_creator(person)
    task = first.task = save(Task(), **fields)
    save(first, slug=first.slug, name=first.name)
    task.organizers.add(user)
    viewer = Viewer(user, task)
    record(viewer, Action.CREATED, task)
    return viewer


def edit(viewer: Viewer, **changes: Any) -> None:
    with organizing(viewer):
        task = copy(viewer.task)  # A refused short name must not end up in the page's links.
        if note := amend(task, **changes):
            record(viewer, Action.EDITED, task, note)


def publish(viewer: Viewer) -> None:
    with organizing(viewer):
        if missing := checklist.missing(viewer.task):
            raise Invalid(" ".join(missing))
        if amend(viewer.task, published=True):
            record(viewer, Action.PUBLISHED, viewer.task)


def delete(viewer: Viewer) -> None:
    with organizing(viewer):
        if Submission.objects.filter(entry__team__task=viewer.task).exists():
            raise Invalid(_("Teams have sent runs to this, so it cannot be deleted."))
        viewer.task.delete()


def add_organizer(viewer: Viewer, user: User) -> None:
    with organizing(viewer):
        if not viewer.task.organizers.contains(user):
            viewer.task.organizers.add(user)
            record(viewer, Action.ORGANIZER_ADDED, user.username)


def remove_organizer(viewer: Viewer, user_id: int) -> None:
    with organizing(viewer):
        organizers = viewer.task.organizers
        user = access.find(organizers.all(), pk=user_id)
        if organizers.count() == 1:
            raise Invalid(_("A task needs an organizer. Add another one first."))
        organizers.remove(user)
        unused = viewer.task.invitations.filter(maker=user, state=Invitation.State.OPEN)
        unused.update(state=Invitation.State.WITHDRAWN)
        record(viewer, Action.ORGANIZER_REMOVED, user.username)


def announce(viewer: Viewer, *, title: str, body: str) -> None:
    with organizing(viewer):
        posted = save(Announcement(task=viewer.task), title=title, body=body)
        record(viewer, Action.ANNOUNCED, posted.title)
        telling.of_announcement(posted)


def retract(viewer: Viewer, pk: int) -> None:
    with organizing(viewer):
        for posted in viewer.task.announcements.filter(pk=pk):
            record(viewer, Action.DELETED, posted.title)
            posted.delete()
