"""What teams and organizers do to a run after it has arrived."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from django.db.models import Count
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find, require_unfrozen
from bakeoff.domain import boards, primaries
from bakeoff.domain.writes import locked, record, save, text
from bakeoff.errors import Invalid
from bakeoff.models import Entry, Evaluation, Event, Submission, Track

Standing = Submission.Standing


def describe(viewer: Viewer, run: Submission, *, name: str, resources: str) -> None:
    with _changing(viewer, run) as run:
        viewer.require_details(run)
        save(run, name=name, resources=resources)


def withdraw(viewer: Viewer, run: Submission) -> None:
    """Take a run off its board. Its quota stays used."""
    with _changing(viewer, run) as run:
        viewer.require_choice(run)
        if run.is_counted:
            save(run, standing=Standing.WITHDRAWN)


def disqualify(viewer: Viewer, run: Submission, *, reason: str) -> None:
    viewer.require_organizer()
    if not text(reason):
        raise Invalid(_("Give the reason. The team will see it."))
    with _changing(viewer, run) as run:
        require_unfrozen(run)
        save(run, standing=Standing.DISQUALIFIED, reason=reason)
        record(viewer, Event.Action.DISQUALIFIED, run, f"{run.team}: {reason}")


def reinstate(viewer: Viewer, run: Submission) -> None:
    viewer.require_organizer()
    with _changing(viewer, run) as run:
        require_unfrozen(run)
        save(run, standing=Standing.COUNTED, reason="")
        record(viewer, Event.Action.REINSTATED, run, str(run.team))


def move(viewer: Viewer, run: Submission, *, track: Track, reason: str = "") -> None:
    """Put a run on another track. It keeps using the quota of the board that it was sent to."""
    viewer.require_organizer()
    with _changing(viewer, run) as run:
        require_unfrozen(run)
        source = run.board
        target = boards.entry(
            run.team, find(viewer.boards(), test_set=source.test_set, track=track)
        )
        if target.board == source:
            raise Invalid(_("The run is on that track already."))
        if target.pk is None:
            target.save()
        primaries.settle(viewer.task)
        for field in ("chosen", "settled"):
            Entry.objects.filter(**{field: run}).update(**{field: None})
        Evaluation.objects.filter(submission=run).update(revision=0)
        save(run, entry=target)
        boards.touch(pk=source.pk)
        record(viewer, Event.Action.MOVED, run, f"{source.track} → {track}. {reason}")


def identical(viewer: Viewer) -> list[list[Submission]]:
    """The runs whose very file came from more than one team, grouped by file."""
    viewer.require_organizer()
    runs = viewer.runs()
    shared = (
        runs.order_by()
        .values("file__sha256")
        .annotate(teams=Count("entry__team", distinct=True))
        .filter(teams__gt=1)
        .values("file__sha256")
    )
    ordered = runs.filter(file__sha256__in=shared).order_by("file__sha256", "received_at")
    return [list(group) for _digest, group in groupby(ordered, lambda run: run.file.sha256)]


@contextmanager
def _changing(viewer: Viewer, run: Submission) -> Iterator[Submission]:
    with locked(viewer.task.pk):
        fresh = find(Submission.objects.whole(), pk=run.pk, entry__team__task=viewer.task)
        yield fresh
        boards.touch(pk=fresh.board.pk)
