"""Error analysis of a site's runs. It holds no names, since names depend on who asks."""

import hashlib
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import IO

from pydantic import TypeAdapter

from bakeoff.access import Viewer, find
from bakeoff.children import runs
from bakeoff.children.child import fetch
from bakeoff.domain.evaluation import datasets
from bakeoff.models import Evaluation, StoredFile
from bakeoff.reports.comparison import analysis, items
from bakeoff.reports.comparison.analysis import Analysis
from bakeoff.reports.recipe import Recipe
from scoring import File, Metric
from scoring.analysis import View
from scoring.files.file import Choices
from scoring.rubric import rubric_of

_STORED = TypeAdapter(Analysis)


class Question(StrEnum):
    #: Where one run goes wrong.
    RUN = "run"
    #: Where two differ.
    PAIR = "pair"
    #: What all of them miss.
    ALL = "all"


@dataclass(frozen=True)
class _Materials:
    question: Question
    data: runs.StoredDataset
    scorer_version: int
    #: A kind's analysis may change while its scores, and so its version, stay the same.
    code: str
    metric: Metric
    #: Each run's file, by its name and digest, with how it is read.
    files: list[tuple[str, str, Choices]]


def recipe(viewer: Viewer, question: str, board: int, scored: Sequence[int]) -> Recipe[_Materials]:
    """`scored` are the ids of evaluations on one version, whose scores the viewer may see."""
    found = find(viewer.boards(), pk=board)
    viewer.require_gold(found.test_set)
    rows = Evaluation.objects.filter(version__test_set=found.test_set)
    evaluations = [find(rows.select_related("submission__file"), pk=pk) for pk in scored]
    version, outputs = evaluations[0].version, [_output(each) for each in evaluations]
    kind = found.corpus.subtask.kind
    materials = _Materials(
        Question(question),
        datasets.stored(version),
        kind.version,
        _code_of(type(kind).__module__),
        found.as_scored.metric,
        [(each.name, each.sha256, Choices(**each.choices)) for each in outputs],
    )
    return Recipe(_write, materials, datasets.size(version) + sum(each.size for each in outputs))


def read(stream: IO[bytes]) -> Analysis:
    with stream:
        return _STORED.validate_python(json.load(stream))


@cache
def _code_of(module: str) -> str:
    """A digest of the source of the package that holds this module."""
    top = sys.modules[module.partition(".")[0]]
    folders = [Path(folder) for folder in getattr(top, "__path__", ())]
    paths = [path for folder in folders for path in sorted(folder.rglob("*.py"))]
    sources = (path.read_bytes() for path in paths or [Path(top.__file__ or "")] if path.is_file())
    return hashlib.sha256(b"".join(sources)).hexdigest()


def _output(scored: Evaluation) -> StoredFile:
    """What a run, baseline or topline wrote."""
    stored = scored.submission.file if scored.submission else scored.output
    assert stored is not None
    return stored


def _write(materials: _Materials, path: Path) -> None:
    path.write_text(json.dumps(asdict(analysis.present(_views(materials))), default=str))


def _views(materials: _Materials) -> Sequence[View]:
    scorer, metric = runs.scorer(materials.data), materials.metric
    kind, gold = scorer.kind, scorer.gold
    files = (File(name, fetch(key), choices=choices) for name, key, choices in materials.files)
    parsed = [runs.read_again(scorer, file) for file in files]
    if materials.question is Question.RUN:
        return kind.analyse(parsed[0], gold)
    if materials.question is Question.ALL:
        return kind.analyse_all(parsed, gold)
    if metric.name not in rubric_of(kind).names:
        return []
    statistics = [kind.count(run, gold) for run in parsed]
    return items.differing_items(kind, metric, statistics, parsed, gold)
