"""A load's life: sent, checked, then carried out or discarded, and perhaps undone."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import get_language

from bakeoff import queue
from bakeoff.access import Viewer, find
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files, leases
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.loads import checking, making, outlook, sources
from bakeoff.domain.loads.plan import Plan
from bakeoff.domain.writes import line, organizing, record, text
from bakeoff.errors import Conflict, Forbidden, Invalid
from bakeoff.models import Event, Load, StoredFile, Submission, Team
from scoring.language import gettext as _

State = Load.State


def begin(viewer: Viewer, *, file: AnyFile, phase: str = "", track: str = "") -> Load:
    """Keep an archive for a worker to check. Nothing else is made until it is carried out."""
    load = _new(viewer, files.own_name(file), phase, track)
    archive = files.store(file)
    with organizing(viewer):
        load.archive = files.saved(archive)
        load.save()
        queue.send(queue.LOAD, [load.pk], queue.Queue.BULK)
    return load


def check_here(viewer: Viewer, path: Path, *, phase: str = "", track: str = "") -> Load:
    """Like `begin`, for an archive or a folder on the server, which is checked at once."""
    load = _new(viewer, line(path.resolve().name)[-200:], phase, track)
    with sources.from_path(path) as members:
        plan, stored = checking.check(load, members)
    with organizing(viewer):
        load.state, load.plan = State.READY, _with_files(plan, stored)
        load.save()
    return load


def unchecked() -> QuerySet[Load]:
    return Load.objects.filter(state=State.CHECKING)


def next_up() -> list[int]:
    return list(leases.free(unchecked()).order_by("pk").values_list("pk", flat=True)[:5])


@transaction.atomic
def finish_check(load: Load, plan: Plan, stored: Sequence[StoredFile]) -> None:
    """Nothing is kept unless this attempt still holds the claim."""
    if not _end_check(load, state=State.READY, plan=_with_files(plan, stored)):
        transaction.set_rollback(True)


@transaction.atomic
def fail_check(load: Load, error: str) -> None:
    _end_check(load, state=State.FAILED, error=text(error))


def carry_out(viewer: Viewer, pk: int, *, skip_faults: bool = False) -> Load:
    """Make all of its teams and runs, or none. Doing so again changes nothing."""
    with organizing(viewer):
        load = viewer.load(pk)
        if load.state == State.LOADED:
            return load
        if load.state != State.READY:
            raise Conflict(
                _("Only an archive that has been checked, and not undone, can be loaded.")
            )
        ahead = outlook.of(load)
        if ahead.faults and not skip_faults:
            raise Invalid(
                _("Nothing was loaded. Mend the faults, or choose to leave those files out.")
            )
        teams, runs = making.make(viewer, ahead)
        load.teams.add(*teams.values())
        load.runs.add(*runs)
        _delete_files({each.file for each in ahead.plan.runs} - {each.file_id for each in runs})
        load.state, load.plan = State.LOADED, _as_made(ahead, teams)
        load.save(update_fields=["state", "plan"])
        if not ahead.is_empty:
            record(viewer, Event.Action.LOADED, load, _counted(len(teams), len(runs)))
    return load


def undo(viewer: Viewer, pk: int) -> None:
    """Delete the runs that it made, and its teams unless they have got members or other runs."""
    with organizing(viewer):
        load = viewer.load(pk)
        if load.state == State.UNDONE:
            return
        if load.state != State.LOADED:
            raise Conflict(_("This archive has not been loaded, so there is nothing to undo."))
        if load.runs.exclude(entry__board__test_set__phase__frozen_at=None).exists():
            raise Forbidden(_("This phase's official results are frozen and cannot change."))
        runs = list(load.runs.values_list("entry__team", "entry__board__test_set", "file"))
        Submission.objects.filter(loads=load).only("pk").delete()
        _delete_files({file for _team, _test_set, file in runs})
        Load.objects.filter(pk=pk).update(state=State.UNDONE)
        gone = _delete_bare_teams(load, {team for team, _test_set, _file in runs})
        upkeep.rank_afresh(test_set__in={test_set for _team, test_set, _file in runs})
        if gone or runs:
            record(viewer, Event.Action.LOAD_UNDONE, load, _counted(gone, len(runs)))


def discard(viewer: Viewer, pk: int) -> None:
    """Forget an archive that was never loaded."""
    with organizing(viewer):
        load = viewer.load(pk)
        if load.state in (State.LOADED, State.UNDONE):
            raise Conflict(_("This archive has been loaded. Undo it instead."))
        load.delete()
        _delete_files({load.archive_id, *(x.file for x in Plan.model_validate(load.plan).runs)})


def _new(viewer: Viewer, name: str, phase: str, track: str) -> Load:
    viewer.require_organizer()
    if phase:
        viewer.phase(phase)
    if track:
        find(viewer.task.tracks.all(), slug=track)
    return Load(task=viewer.task, name=name, phase=phase, track=track, language=get_language())


def _with_files(plan: Plan, stored: Sequence[StoredFile]) -> dict[str, object]:
    """The files get their rows now, so that a backup holds them."""
    for run, file in zip(plan.runs, StoredFile.objects.bulk_create(stored), strict=True):
        run.file = file.pk
    return plan.model_dump(mode="json")


def _end_check(load: Load, **changes: Any) -> bool:
    is_ours = leases.release(load, archive=None, **changes)
    if is_ours:
        _delete_files({load.archive_id})
    return is_ours


def _as_made(ahead: outlook.Outlook, made: dict[str, Team]) -> dict[str, object]:
    """The plan, cut down to what was loaded."""
    teams = {**ahead.existing, **made}
    kept = [
        each.model_copy(update={"id": teams[each.name].pk, "is_made": each.name in made})
        for each in ahead.plan.teams
        if each.name in teams
    ]
    done = Plan(teams=kept, runs=ahead.new_runs, faults=ahead.faults, notes=ahead.plan.notes)
    return done.model_dump(mode="json", exclude={"runs": {"__all__": {"preview"}}})


def _delete_bare_teams(load: Load, with_its_runs: set[int]) -> int:
    """Those that it made, and those that an undone load made and only its runs had kept."""
    teams = load.task.teams.filter(Q(loads=load) | Q(pk__in=with_its_runs))
    bare = teams.filter(loads__state=State.UNDONE, memberships=None)
    ids = set(bare.exclude(entries__submissions__isnull=False).values_list("pk", flat=True))
    Team.objects.filter(pk__in=ids).delete()
    return len(ids)


def _delete_files(ids: Collection[int | None]) -> None:
    StoredFile.objects.filter(pk__in=ids).delete()


def _counted(teams: int, runs: int) -> str:
    return _("Teams: {teams}. Runs: {runs}.").format(teams=teams, runs=runs)
