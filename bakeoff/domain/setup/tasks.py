"""Creating a task and changing its settings."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.setup import checklist, corrections
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import amend, in_words, organizing, record, save
from bakeoff.errors import Invalid
from bakeoff.models import Announcement, Event, Invitation, Submission, Task, User
from scoring.registry import check_ranking, get_kind, parse_options

Action = Event.Action


def unsaved(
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
    """Save an `unsaved` task as a draft that this person organizes."""
    user = access.require_task_creator(person)
    save(task, **fields)
    task.organizers.add(user)
    viewer = Viewer(user, task)
    record(viewer, Action.CREATED, task)
    return viewer


def edit(viewer: Viewer, **changes: Any) -> None:
    with organizing(viewer):
        task = copy(viewer.task)  # A refused short name must not end up in the page's links.
        if note := amend(task, **changes):
            record(viewer, Action.EDITED, task, note)


def set_scoring(
    viewer: Viewer, *, options: Mapping[str, Any], metric: str, significance: str
) -> None:
    """A new metric or method reranks at once. With new options, all wait for a correction."""
    viewer.require_organizer()
    task = viewer.task
    new = unsaved(task.kind.name, options=options, metric=metric, significance=significance)
    redrafted = corrections.redraft(corrections.unfrozen(task), new)
    with organizing(viewer):
        redrafted.require_current()
        before, after = _scoring(corrections.intended(task)), _scoring(new)
        if before == after:
            return
        record(viewer, Action.EDITED, task, _differences(before, after))
        is_scored = all(metric in each.version.rubric.names for each in corrections.unfrozen(task))
        if new.options == task.options and is_scored:
            primaries.settle(task)
            save(task, proposed_scoring=None, **after)
            upkeep.rank_again(track__task=task)
        else:
            save(task, proposed_scoring=after)
        corrections.start(task, redrafted)


def _scoring(task: Task) -> dict[str, Any]:
    return {name: getattr(task, name) for name in ("ranking_metric", "significance", "options")}


def _differences(before: Mapping[str, Any], after: Mapping[str, Any]) -> str:
    old, new = (
        {_("Ranked by"): each["ranking_metric"], _("Significance method"): each["significance"]}
        | each["options"]
        for each in (before, after)
    )
    changed = (name for name in new if old.get(name) != new[name])
    return "; ".join(
        f"{name}: {in_words(old.get(name))} → {in_words(new[name])}" for name in changed
    )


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


def retract(viewer: Viewer, pk: int) -> None:
    with organizing(viewer):
        for posted in viewer.task.announcements.filter(pk=pk):
            record(viewer, Action.DELETED, posted.title)
            posted.delete()
