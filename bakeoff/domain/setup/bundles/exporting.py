"""Writes a task as a bundle that imports again unchanged."""

import io
import re
import tempfile
import zipfile
from contextlib import ExitStack
from typing import IO, Any, TypeVar

import yaml
from django.conf import settings
from django.db.models import Model
from django.utils import translation
from pydantic import BaseModel

from bakeoff import zones
from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import programs, versions
from bakeoff.domain.setup.bundles import defaults, spec
from bakeoff.domain.writes import record
from bakeoff.models import Corpus, Event, Phase, StoredFile, Subtask, Task, TestSet, Version
from bakeoff.models.phase import MOST_RUNS
from scoring import File
from scoring.files import unpack
from scoring.files.file import printable
from scoring.files.records_fields import fold
from scoring.language import Message

#: An attachment stays in storage until it is copied.
Members = dict[str, bytes | StoredFile]
S = TypeVar("S", bound=BaseModel)

#: The settings of a corpus and of its data that format 1 lacks.
_FORMAT_2 = {"fields", "options", "pattern", "overall", *versions.EXTRAS}
_FORMAT_2 |= {"attachments", "input_as_given"}


def export_task(viewer: Viewer) -> files.Opened:
    """An organizer's download. It waits in the data folder: the temporary one may be in memory."""
    viewer.require_organizer()
    record(viewer, Event.Action.EXPORTED, viewer.task)
    with ExitStack() as unless_done:
        stream = unless_done.enter_context(tempfile.TemporaryFile(dir=settings.DATA_DIR))
        write(viewer.task, stream)
        size = stream.tell()
        stream.seek(0)
        unless_done.pop_all()
    return files.Opened(f"{viewer.task.slug}.zip", stream, size)


def bundle(task: Task) -> File:
    """What `write` writes, in memory."""
    buffer = io.BytesIO()
    write(task, buffer)
    return File(f"{task.slug}.zip", buffer.getvalue())


def write(task: Task, stream: IO[bytes]) -> None:
    """Settings, pages and data as the boards use them, with every phase at its most closed.

    Teams, runs, freezes and a waiting correction stay behind.
    """
    members: Members = {f"pages/{page.slug}.md": page.body.encode() for page in task.pages.all()}
    images = {f"images/{each.name}": each.file for each in task.images.select_related("file")}
    members |= images
    is_split = _is_split(task)
    described = _describe(
        spec.TaskSpec,
        task,
        format=1,
        require_verified_email=task.require_verified_email or None,
        unlisted=task.unlisted or None,
        **_scoring(members, task),
        organizers=sorted(user.username for user in task.organizers.all()),
        pages=[_describe(spec.PageSpec, p, file=f"pages/{p.slug}.md") for p in task.pages.all()],
        questions=[_describe(spec.QuestionSpec, each) for each in task.questions.all()] or None,
        images=list(images) or None,
        tracks=[_describe(spec.TrackSpec, track) for track in task.tracks.all()],
        corpora=[
            _describe(
                spec.CorpusSpec,
                c,
                training=_add(members, f"training/{c.slug}", c.training),
                subtask=c.subtask.slug if is_split else None,
                fields=c.fields or None,
                options=c.options or None,
                pattern=c.pattern or None,
                overall=None if c.overall else False,
                attachments=_attachments(members, c) or None,
            )
            for c in task.corpora.select_related("subtask")
        ],
        phases=[_phase(members, phase) for phase in task.phases.all()],
    )
    if _needs_format_2(described):
        described.format = 2
    if released := _released_gold(task):
        members[spec.RELEASED_GOLD] = "".join(f"{digest}\n" for digest in released).encode()
    plain = described.model_dump(mode="json", exclude_none=True)
    text = yaml.safe_dump(plain, allow_unicode=True, sort_keys=False)
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in ({spec.TASK_FILE: text.encode()} | members).items():
            member = zipfile.ZipInfo(name)  # Undated, so that equal tasks give equal bundles.
            member.external_attr = 0o644 << 16
            if isinstance(data, bytes):
                archive.writestr(member, data, zipfile.ZIP_DEFLATED)
            else:
                member.file_size = data.size  # It decides whether the entry needs 64 bits.
                with archive.open(member, "w") as target:
                    target.writelines(files.blocks(data))


def _attachments(members: Members, corpus: Corpus) -> list[spec.AttachmentSpec]:
    described = []
    for number, each in enumerate(corpus.attachments.select_related("file"), 1):
        path = None
        if each.file:
            path = f"attachments/{corpus.slug}/{number}/{_harmless(each.file.name)}"
            members[path] = each.file
        described.append(spec.AttachmentSpec(name=each.name, file=path, url=each.url or None))
    return described


def _harmless(name: str) -> str:
    """Unpacking takes some names for junk, and a path may be only so long."""
    return re.sub(r"^(\._|~\$|\.+$)", "_", printable(name[-150:]))


def _is_split(task: Task) -> bool:
    return task.has_subtasks or task.main.slug != Subtask.MAIN


def _scoring(members: Members, task: Task) -> dict[str, Any]:
    each = [_subtask(members, subtask) for subtask in task.subtasks.all()]
    own = each[0].model_dump(exclude={"slug", "name"})
    return dict.fromkeys(own) | {"subtasks": each} if _is_split(task) else own | {"subtasks": None}


def _subtask(members: Members, subtask: Subtask) -> spec.SubtaskSpec:
    """All of a program's settings are written, so that none falls back on its metadata."""
    options, path = dict(subtask.options), None
    if subtask.runs_program:
        del options["program"]
        options["items"] = options["items"] or spec.NO_ITEMS
        if program := programs.in_use(subtask):
            path = f"programs/{subtask.slug}/{_harmless(program.file.name)}"
            members[path] = program.file
    given = {"kind": subtask.kind_name, "metric": subtask.ranking_metric}
    return _describe(spec.SubtaskSpec, subtask, program=path, options=options, **given)


def _needs_format_2(task: spec.TaskSpec) -> bool:
    data = [each for phase in task.phases for each in phase.data.values()]
    used = (part.model_dump(exclude_none=True).keys() for part in (*data, *task.corpora))
    own = [task.require_verified_email, task.unlisted, task.program]
    own_parts = [task.subtasks, task.questions, task.images]
    is_newer = any(own) or any(own_parts) or any(names & _FORMAT_2 for names in used)
    return is_newer or any(each.gold[1:] for each in data)


def _describe(schema: type[S], row: Model, **given: Any) -> S:
    """Our own words are written in English. A default name is left out, so that it stays one."""
    with translation.override(None):
        rest = {name: getattr(row, name) for name in schema.model_fields if name not in given}
        if isinstance(rest.get("name"), Message) and rest["name"] == defaults.name(rest["slug"]):
            del rest["name"]
    return schema(**rest, **given)


def _phase(members: Members, phase: Phase) -> BaseModel:
    given = release.most_closed(phase) | {"data": _data(members, phase), "gold_released": None}
    for name in ("opens", "closes"):
        instant = getattr(phase, name)
        given[name] = instant and instant.astimezone(zones.named(phase.zone))
    for name in ("runs_total", "runs_per_day"):  # The forms of 1.0.0 took any number.
        quota = getattr(phase, name)
        given[name] = quota and min(quota, MOST_RUNS)
    return _describe(spec.PhaseSpec, phase, **given)


def _released_gold(task: Task) -> list[str]:
    exposed = TestSet.objects.filter(phase__task=task, active__gold_exposed=True)
    return sorted(set(exposed.values_list("active__gold__sha256", flat=True)))


def _data(members: Members, phase: Phase) -> dict[str, dict[str, Any]]:
    data = {}
    for test_set in phase.test_sets.all():
        version = test_set.version
        folder = f"data/{phase.slug}/{test_set.corpus.slug}"
        is_decided = version.offers_input != version.input_is_plain
        add = _add_by_name if test_set.corpus.subtask.runs_program else _add
        data[test_set.corpus.slug] = {
            "fields": _fields(version) or None,
            "input_as_given": version.offers_input if is_decided else None,
        } | {
            role: add(members, f"{folder}/{role}", getattr(version, role))
            if role != "gold" or not version.gold.choices.get("is_parallel")
            else _add_parallel(members, f"{folder}/gold", version.gold)
            for role in ("input", "gold", *versions.EXTRAS)
        }
    return data


def _add_parallel(members: Members, stem: str, gold: StoredFile) -> list[str]:
    parallel = {f"{stem}/{each.name}": each.data for each in unpack(files.get(gold))}
    members |= parallel
    return list(parallel)


def _fields(version: Version) -> dict[str, str]:
    """Those that its files were read with. A well-known name for the ids needs no saying."""
    fields = {}
    for role, stored in [
        ("run", version.baseline or version.topline),
        ("input", version.input),
        ("gold", version.gold),
    ]:
        choices = stored.choices if stored else {}
        if "text" in choices:
            fields[role] = choices["text"]
        if fold(choices.get("id", "id")) != "id":
            fields["id"] = choices["id"]
    return fields


def _add_by_name(members: Members, folder: str, stored: StoredFile | None) -> str | None:
    """A program may look for a file by its name."""
    if stored is None:
        return None
    path = f"{folder}/{_harmless(stored.name)}"
    members[path] = files.get(stored).data
    return path


def _add(members: Members, stem: str, stored: StoredFile | None) -> str | None:
    if stored is None:
        return None
    ending = re.search(r"(\.[A-Za-z0-9]{1,8}){1,2}$", stored.name)
    name = stem + (ending[0] if ending else "")
    members[name] = files.get(stored).data
    return name
