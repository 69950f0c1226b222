"""An organizer's scoring programs. One is in use once its subtask's options name its digest."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.children import on_disk, scorers
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.setup import subtasks
from bakeoff.domain.writes import fresh, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Event, Program, Subtask, Version

Warn = Callable[[str], object]


def unsaved(file: AnyFile, warn: Warn) -> Program:
    """The slow half of an upload, done before any lock is taken."""
    name = f"{PurePosixPath(files.own_name(file)).stem.removesuffix('.tar')}.zip"
    with checks.scratch() as folder:
        call = partial(scorers.read, file, name, folder)
        found = checks.run(call, on_disk.size(file), settings.SCORING_MEMORY_MB)
        stored = files.store(found.packed)
    for note in found.notes:
        warn(note)
    return Program(file=stored, options=found.options)


def upload(viewer: Viewer, subtask: Subtask, file: AnyFile, warn: Warn = str) -> Program:
    """It scores nothing until it is adopted."""
    viewer.require_organizer()
    if not subtask.runs_program:
        raise Invalid(_("Only the kind “program” is scored by a program of your own."))
    return add(viewer, subtask, unsaved(file, warn))


def add(viewer: Viewer, subtask: Subtask, program: Program) -> Program:
    """The same files again are the same program."""
    with organizing(viewer):
        if known := fresh(subtask).programs.filter(file__sha256=program.file.sha256).first():
            return known
        files.saved(program.file)
        program.subtask = subtask
        program.save()
        record(viewer, Event.Action.CREATED, program.file, f"SHA-256: {program.file.sha256}")
    return program


def adopt(viewer: Viewer, program: Program, options: Mapping[str, Any]) -> None:
    """Score by this program under these `Settings`. With runs on the boards, it is a correction."""
    viewer.require_organizer()
    subtask = program.subtask
    new = subtasks.unsaved(subtask.kind_name, options={**options, "program": program.file.sha256})
    if not new.options["command"].strip():
        raise Invalid(_("Give the command that runs the program."))
    scoring = {"metric": new.ranking_metric, "significance": new.significance}
    subtasks.set_scoring(viewer, subtask, options=new.options, **scoring)


def delete(viewer: Viewer, program: Program) -> None:
    """With its trials. One that scores a version stays, so that those scores can be had again."""
    with organizing(viewer):
        subtask = fresh(fresh(program).subtask)
        if program in (in_use(subtask), in_use(subtask.intended)) or versions_of(program).exists():
            raise Invalid(_("This program is or was in use, so it cannot be deleted."))
        record(viewer, Event.Action.DELETED, program.file, f"SHA-256: {program.file.sha256}")
        program.delete()


def versions_of(program: Program) -> QuerySet[Version]:
    rows = Version.objects.filter(test_set__corpus__subtask=program.subtask_id)
    return rows.filter(options__program=program.file.sha256)


def in_use(subtask: Subtask) -> Program | None:
    rows = subtask.programs.select_related("file")
    return rows.filter(file__sha256=subtask.options.get("program", "")).first()
