"""Checks an organizer's data and makes a version of a test set from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Max

from bakeoff.children import data, on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, files
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.writes import text
from bakeoff.models import StoredFile, Task, TestSet, Version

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
    gold: Source,
    input: Source | None,
    training: Source | None,
    options: Mapping[str, Any],
) -> Draft:
    """The slow half of adding data, done before any lock is taken."""
    sources = {"gold": gold, "input": input, "training": training}
    given = {role: _read(source) for role, source in sources.items() if source}
    size = sum(map(on_disk.size, given.values()))
    with checks.scratch() as folder:
        call = partial(data.examine, task.kind.name, task.metric, options, given, folder)
        found = checks.run(call, _SLACK * size, settings.SCORING_MEMORY_MB)
        version = Version(
            gold=_store(gold),
            input=_store(input) if input else None,
            training=_store(training) if training else None,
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


def _read(source: Source) -> AnyFile:
    return files.get(source) if isinstance(source, StoredFile) else source


def _store(source: Source) -> StoredFile:
    return source if isinstance(source, StoredFile) else files.store(source)
