"""Checks an organizer's data and makes a version of a test set from it."""

import shutil
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Max

from bakeoff.children import data, on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain import checks, files
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.writes import text
from bakeoff.models import StoredFile, Task, TestSet, Version
from scoring.files.file import Choices
from scoring.scorer import Fields

FILE_FIELDS = ("gold", "input", "training", "clean_gold", "clean_input", "clean_training")

#: Data often comes compressed, and is then much larger than it looks.
_SLACK = 5

#: A file just received, or one that is already stored.
Source = AnyFile | StoredFile


@dataclass(frozen=True)
class Draft:
    """A version whose files are checked and stored, but whose rows are not yet saved."""

    version: Version
    roles: Sequence[str]

    def repeats(self, version: Version) -> bool:
        """Whether that version gives every score that this one would."""
        ours = self.version
        return ours.signature == version.signature and ours.rubric.names <= version.rubric.names


def draft(
    task: Task,
    *,
    gold: Source | Sequence[AnyFile],
    input: Source | None,
    training: Source | None,
    options: Mapping[str, Any],
    fields: Fields | None = None,
) -> Draft:
    """The slow half of adding data, done before any lock is taken.

    `fields` say how to read the files that are not stored yet.
    """
    with checks.scratch() as folder:
        gold = _as_one(gold, folder) if isinstance(gold, Sequence) else gold
        sources = {"gold": gold, "input": input, "training": training}
        given = {role: _read(each, role, fields or {}) for role, each in sources.items() if each}
        call = partial(data.examine, task.kind.name, task.metric, options, given, folder)
        size = sum(map(on_disk.size, given.values()))
        found = checks.run(call, _SLACK * size, settings.SCORING_MEMORY_MB)

        def kept(source: Source, role: str) -> StoredFile:
            if isinstance(source, StoredFile):
                return source
            return files.accept(given[role], found.found[role])

        version = Version(
            gold=kept(gold, "gold"),
            input=kept(input, "input") if input else None,
            training=kept(training, "training") if training else None,
            given_options=dict(options),
            clean_gold=files.store(found.gold),
            clean_input=files.store(found.input),
            clean_training=files.store(found.training),
            options=found.options,
            scorer_version=found.scorer_version,
            signature=found.signature,
            definitions=found.rubric.model_dump(mode="json"),
            statistics=[list(pair) for pair in found.statistics.items()],
            notes=[text(note) for note in found.notes],
            preview=found.preview,
        )
    return Draft(version, found.roles)


def store(test_set: TestSet, draft: Draft) -> Version:
    """Save the version, and queue all that must be scored against it."""
    version = draft.version
    for name in FILE_FIELDS:
        files.saved(getattr(version, name))
    version.test_set = test_set
    version.gold_exposed |= test_set.phase.gold_released and test_set.active_id is None
    version.number = 1 + (test_set.versions.aggregate(last=Max("number"))["last"] or 0)
    version.save()
    evaluations.enqueue_version(version, draft.roles, is_rescore=test_set.active_id is not None)
    return version


def _read(source: Source, role: str, fields: Fields) -> AnyFile:
    if isinstance(source, StoredFile):
        return files.get(source)
    return on_disk.choosing(source, text=fields.get(role, ""), id=fields.get("id", ""))


def _as_one(golds: Sequence[AnyFile], folder: Path) -> AnyFile:
    """Parallel files are kept as one zip. It is undated, so that equal files give equal bytes."""
    if len(golds) == 1:
        return golds[0]
    packed = FileOnDisk("gold.zip", folder / "gold.zip", Choices(is_parallel=True))
    with zipfile.ZipFile(packed.path, "w") as archive:
        for number, gold in enumerate(golds, 1):
            member = zipfile.ZipInfo(f"{number}-{files.own_name(gold).removeprefix(f'{number}-')}")
            member.external_attr = 0o644 << 16
            with on_disk.stream(gold) as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)
    return packed
