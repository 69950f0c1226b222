"""Names a version's stored files for the child processes, which alone open them."""

import json
from functools import partial

from bakeoff.children import on_disk, runs
from bakeoff.children.on_disk import AnyFile
from bakeoff.children.runs import StoredDataset
from bakeoff.domain import checks
from bakeoff.models import Version


def stored(version: Version) -> StoredDataset:
    return StoredDataset(
        kind=version.test_set.corpus.subtask.kind_name,
        input=version.clean_input.sha256,
        gold=version.clean_gold.sha256,
        training=version.clean_training.sha256,
        options=json.dumps(version.options),
        categories=version.clean_categories.sha256 if version.clean_categories else "",
    )


def size(version: Version) -> int:
    return version.clean_input.size + version.clean_gold.size + version.clean_training.size


def validate(version: Version, run: AnyFile) -> runs.Checked:
    """Refuse a run that does not fit the public input."""
    kind, input = version.test_set.corpus.subtask.kind, version.clean_input
    call = partial(runs.validate, kind.name, input.sha256, json.dumps(version.options), run)
    return checks.run(call, input.size + on_disk.size(run))
