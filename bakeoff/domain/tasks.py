"""Creating a task and changing its settings."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain import boards, checklist, corrections, primaries
from bakeoff.domain.writes import organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Announcement, Event, Invitation, Submission, Task, User
from scoring.registry import check_ranking, get_kind, parse_options

Action = Event.Action


def blank(
    kind_name: str,
    *,
    options: Mapping[str, Any] | None = None,
    metric: str | None = None,
    significance: str | None = None,
) -> Task:
    """An unsaved task with checked scoring settings, the kind's defaults filling any gaps."""
    kind = get_kind(kind_name)
    task = Task(
        kind_name=kind_name,
        options=parse_options(kind, options or {}).model_dump(mode="json"),
        ranking_metric=metric or kind.ranking_metric,
        significance=significance or kind.significance[0],
    )
    check_ranking(kind, task.ranking_metric, task.significance, task.options)
    return task


@transaction.atomic
def create(person: access.Person, task: Task, **fields: Any) -> Viewer:
    """Save a `blank` task as a draft that this person organizes."""
    user = access.require_task_creator(person)
    save(task, **fields)
    task.organizers.add(user)
    viewer = Viewer(user, task)
    record(viewer, Action.CREATED, task)
    return viewer


def edit(viewer: Viewer, **changes: Any) -> None:
    with organizing(viewer):
        record(viewer, Action.EDITED, save(copy(viewer.task), **changes))


def set_scoring(
    viewer: Viewer, *, options: Mapping[str, Any], metric: str, significance: str
) -> None:
    """A new metric or method reranks at once. New options start a correction."""
    viewer.require_organizer()
    task = viewer.task
    new = blank(task.kind_name, options=options, metric=metric, significance=significance)
    test_sets = list(corrections.unfrozen(task))
    for test_set in test_sets:
        test_set.phase.task = new
    drafts = corrections.redraft(test_sets, options=new.options)
    with organizing(viewer):
        primaries.settle(task)
        save(task, options=new.options, ranking_metric=metric, significance=significance)
        corrections.start(task, drafts)
        boards.touch(track__task=task)
        record(viewer, Action.EDITED, task, f"{metric}; {significance}; {new.options}")


def publish(viewer: Viewer) -> None:
    with organizing(viewer):
        if missing := checklist.missing(viewer.task):
            raise Invalid(" ".join(missing))
        record(viewer, Action.PUBLISHED, save(viewer.task, published=True))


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


def retract(viewer: Viewer, pk: int) -> None:
    with organizing(viewer):
        posted = access.find(viewer.task.announcements.all(), pk=pk)
        record(viewer, Action.DELETED, posted.title)
        posted.delete()
