"""Turns a version's stored files back into the scoring library's objects."""

import json
from functools import lru_cache
from typing import Any

from bakeoff.domain import files
from bakeoff.models import Evaluation, StoredFile, Version
from scoring import Dataset, Scorer
from scoring.kind import AnyKind
from scoring.registry import get_kind
from scoring.scorer import Validator


def kind_of(version: Version) -> AnyKind:
    return version.test_set.phase.task.kind


def dataset(version: Version) -> Dataset:
    parts = (version.clean_input, version.clean_gold, version.clean_training)
    input, gold, training = (files.get(part).data for part in parts)
    return Dataset(input, gold, training, version.options)


def validator(version: Version) -> Validator:
    """Checks runs against the public input, without opening gold."""
    name = kind_of(version).name
    return _validator(name, version.clean_input.sha256, json.dumps(version.options))


@lru_cache(maxsize=16)
def _validator(kind: str, sha256: str, options: str) -> Validator:
    input = files.get(StoredFile(sha256=sha256)).data
    return Validator(get_kind(kind), input, json.loads(options))


def scorer(version: Version) -> Scorer:
    """The prepared gold, for error analysis. Ask `access` before showing anything from it."""
    return _scorer(version, version.signature)


@lru_cache(maxsize=4)
def _scorer(version: Version, signature: str) -> Scorer:
    return Scorer(kind_of(version), dataset(version))


def parsed_run(evaluation: Evaluation) -> Any:
    """What a scored run, baseline or topline wrote, in its kind's form."""
    stored = evaluation.submission.file if evaluation.submission else evaluation.output
    assert stored is not None
    return validator(evaluation.version).read(files.get(stored))[0]
