"""Writes a task as a bundle that imports again unchanged."""

import io
import re
import zipfile
from typing import Any, TypeVar

import yaml
from django.db.models import Model
from pydantic import BaseModel

from bakeoff import zones
from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup.bundles import spec
from bakeoff.domain.writes import record
from bakeoff.models import Event, Phase, StoredFile, Task, TestSet, Version
from bakeoff.models.phase import MOST_RUNS
from scoring import File
from scoring.files import unpack
from scoring.files.records_fields import fold

Members = dict[str, bytes]
S = TypeVar("S", bound=BaseModel)


def export_task(viewer: Viewer) -> File:
    """An organizer's download of the `bundle`."""
    viewer.require_organizer()
    record(viewer, Event.Action.EXPORTED, viewer.task)
    return bundle(viewer.task)


def bundle(task: Task) -> File:
    """Settings, pages and data as the boards use them, with every phase at its most closed.

    Teams, runs, freezes and a waiting correction stay behind.
    """
    members: Members = {f"pages/{page.slug}.md": page.body.encode() for page in task.pages.all()}
    described = _describe(
        spec.TaskSpec,
        task,
        format=1,
        kind=task.kind_name,
        metric=task.ranking_metric,
        organizers=sorted(user.username for user in task.organizers.all()),
        pages=[_describe(spec.PageSpec, p, file=f"pages/{p.slug}.md") for p in task.pages.all()],
        tracks=[_describe(spec.TrackSpec, track) for track in task.tracks.all()],
        corpora=[
            _describe(
                spec.CorpusSpec,
                c,
                training=_add(members, f"training/{c.slug}", c.training),
                fields=c.fields or None,
            )
            for c in task.corpora.all()
        ],
        phases=[_phase(members, phase) for phase in task.phases.all()],
    )
    if _needs_format_2(described):
        described.format = 2
    if released := _released_gold(task):
        members[spec.RELEASED_GOLD] = "".join(f"{digest}\n" for digest in released).encode()
    plain = described.model_dump(mode="json", exclude_none=True)
    text = yaml.safe_dump(plain, allow_unicode=True, sort_keys=False)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in ({spec.TASK_FILE: text.encode()} | members).items():
            member = zipfile.ZipInfo(name)  # Undated, so that equal tasks give equal bundles.
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return File(f"{task.slug}.zip", buffer.getvalue())


def _needs_format_2(task: spec.TaskSpec) -> bool:
    data = [each for phase in task.phases for each in phase.data.values()]
    return any(each.fields or each.gold[1:] for each in data) or any(c.fields for c in task.corpora)


def _describe(schema: type[S], row: Model, **given: Any) -> S:
    rest = {name: getattr(row, name) for name in schema.model_fields if name not in given}
    return schema(**rest, **given)


def _phase(members: Members, phase: Phase) -> BaseModel:
    given = release.most_closed(phase) | {"data": _data(members, phase)}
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
        data[test_set.corpus.slug] = {
            "input": _add(members, f"{folder}/input", version.input),
            "gold": _add_gold(members, f"{folder}/gold", version.gold),
            "fields": _fields(version) or None,
        }
    return data


def _add_gold(members: Members, stem: str, gold: StoredFile) -> list[str | None]:
    if not gold.choices.get("is_parallel"):
        return [_add(members, stem, gold)]
    parallel = {f"{stem}/{each.name}": each.data for each in unpack(files.get(gold))}
    members |= parallel
    return list(parallel)


def _fields(version: Version) -> dict[str, str]:
    """Those that its files were read with. A well-known name for the ids needs no saying."""
    fields = {}
    for role, stored in [("input", version.input), ("gold", version.gold)]:
        choices = stored.choices if stored else {}
        if "text" in choices:
            fields[role] = choices["text"]
        if fold(choices.get("id", "id")) != "id":
            fields["id"] = choices["id"]
    return fields


def _add(members: Members, stem: str, stored: StoredFile | None) -> str | None:
    if stored is None:
        return None
    ending = re.search(r"(\.[A-Za-z0-9]{1,8}){1,2}$", stored.name)
    name = stem + (ending[0] if ending else "")
    members[name] = files.get(stored).data
    return name
