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
from django.utils.translation import gettext as _

from bakeoff.children import data, on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain import checks, files
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.setup import given_inputs
from bakeoff.domain.writes import text
from bakeoff.errors import Invalid
from bakeoff.models import Corpus, StoredFile, TestSet, Version
from scoring.files.file import Choices
from scoring.scorer import Fields

#: The files that belong to one test set. Its training data is its corpus's.
EXTRAS = ("categories", *data.REFERENCES)
OWN_FILES = ("gold", "input", *EXTRAS)
FILE_FIELDS = (
    *OWN_FILES,
    "training",
    "clean_gold",
    "clean_input",
    "clean_training",
    "clean_categories",
)

#: Data often comes compressed, and is then much larger than it looks.
_SLACK = 5

#: A file just received, or one that is already stored.
Source = AnyFile | StoredFile


@dataclass(frozen=True)
class Draft:
    """A version whose files are checked and stored, but whose rows are not yet saved."""

    version: Version
    roles: Sequence[str]
    #: The name of the metric that it was checked with.
    metric: str
    #: A program's options hold more than the signature names, such as its columns' labels.
    runs_program: bool = False

    def repeats(self, version: Version) -> bool:
        """Whether that version gives every score that this one would."""
        ours = self.version
        if self.runs_program and ours.options != version.options:
            return False
        return identity(ours) == identity(version) and ours.rubric.names <= version.rubric.names


def identity(version: Version) -> str:
    """Its signature, and the files that it shows or hands out without changing a run's score."""
    others = {name: getattr(version, name) for name in ("clean_categories", *data.REFERENCES)}
    read = (f"{name}:{x.sha256}:{x.choices.get('text', '')}" for name, x in others.items() if x)
    given = [version.input.sha256] if version.input and version.input_differs else []
    return "|".join([version.signature, *read, *given])


def own_files(version: Version) -> dict[str, Any]:
    """As `draft` takes them."""
    return {role: getattr(version, role) for role in OWN_FILES}


def draft(
    corpus: Corpus,
    *,
    gold: Source | Sequence[AnyFile],
    fields: Fields | None = None,
    may_choose_metric: bool = False,
    **others: Source | None,
) -> Draft:
    """The slow half of adding data, done before any lock is taken.

    `others` are the rest of `OWN_FILES`. `fields` say how to read those that are not stored yet.
    With `may_choose_metric`, the data decides the ranking metric unless the subtask has its own.
    """
    subtask, options = corpus.subtask, corpus.all_options
    is_open = may_choose_metric and subtask.ranking_metric == subtask.kind.ranking_metric
    metric = None if is_open else subtask.ranking_metric
    with checks.scratch() as folder:
        if isinstance(gold, Sequence):
            gold = (
                as_tree(gold, "gold.zip", folder) if subtask.runs_program else _as_one(gold, folder)
            )
        named = {"gold": gold, "training": corpus.training, **others}
        sources = {role: each for role, each in named.items() if each}
        given = {role: _read(each, role, fields or {}) for role, each in sources.items()}
        call = partial(data.examine, subtask.kind.name, metric, options, given, folder)
        size = sum(map(on_disk.size, given.values()))
        found = checks.run(call, _SLACK * size, settings.SCORING_MEMORY_MB)

        def kept(source: Source, role: str) -> StoredFile:
            if isinstance(source, StoredFile):
                return source
            return files.accept(given[role], found.found[role])

        version = Version(
            **{role: kept(source, role) for role, source in sources.items()},
            given_options=dict(options),
            gold_members=found.gold_members,
            input_is_plain=found.input_is_plain,
            clean_gold=files.store(found.gold),
            clean_input=files.store(found.input),
            clean_training=files.store(found.training),
            options=found.options,
            clean_categories=files.store(found.categories) if found.categories else None,
            category_sizes=[list(pair) for pair in found.category_sizes.items()],
            scorer_version=found.scorer_version,
            signature=found.signature,
            definitions=found.rubric.model_dump(mode="json"),
            statistics=[list(pair) for pair in found.statistics.items()],
            notes=[text(note) for note in found.notes],
            preview=found.preview,
        )
    return Draft(version, found.roles, found.metric, subtask.runs_program)


def store(test_set: TestSet, draft: Draft) -> Version:
    """Save the version, and queue all that must be scored against it."""
    version = draft.version
    for name in FILE_FIELDS:
        files.saved(getattr(version, name))
    version.test_set = test_set
    version.gold_exposed |= test_set.phase.gold_released and test_set.active_id is None
    version.offers_input = given_inputs.by_default(version, test_set.active)
    version.number = 1 + (test_set.versions.aggregate(last=Max("number"))["last"] or 0)
    version.save()
    evaluations.enqueue_version(version, draft.roles, is_rescore=test_set.active_id is not None)
    return version


def _read(source: Source, role: str, fields: Fields) -> AnyFile:
    if isinstance(source, StoredFile):
        return files.get(source)
    if role in data.REFERENCES:
        return on_disk.choosing(source, usual=fields.get("run", ""), id=fields.get("id", ""))
    return on_disk.choosing(source, text=fields.get(role, ""), id=fields.get("id", ""))


def as_tree(sent: Sequence[AnyFile], name: str, folder: Path) -> AnyFile:
    """Files for a program, as one zip in which they keep their names."""
    if len(sent) == 1:
        return sent[0]
    named = {files.own_name(each): each for each in sent}
    if len(named) < len(sent):
        raise Invalid(_("Two of these files have the same name. Send them in a zip, in folders."))
    return _zipped(dict(sorted(named.items())), FileOnDisk(name, folder / name))


def _as_one(golds: Sequence[AnyFile], folder: Path) -> AnyFile:
    """Parallel files are kept as one zip."""
    if len(golds) == 1:
        return golds[0]
    named = {
        f"{number}-{files.own_name(gold).removeprefix(f'{number}-')}": gold
        for number, gold in enumerate(golds, 1)
    }
    return _zipped(named, FileOnDisk("gold.zip", folder / "gold.zip", Choices(is_parallel=True)))


def _zipped(named: Mapping[str, AnyFile], packed: FileOnDisk) -> FileOnDisk:
    """It is undated, so that equal files give equal bytes."""
    with zipfile.ZipFile(packed.path, "w") as archive:
        for name, file in named.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            with on_disk.stream(file) as source, archive.open(member, "w") as target:
                shutil.copyfileobj(source, target)
    return packed
