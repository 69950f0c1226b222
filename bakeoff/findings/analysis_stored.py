"""Error analysis of a site's runs. Each function asks for the gold before it looks in its cache."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from django.utils.translation import get_language

from bakeoff.access import Viewer
from bakeoff.domain import datasets, vectors
from bakeoff.findings import analysis, comparison
from bakeoff.findings.analysis import Analysis
from bakeoff.models import Evaluation, TestSet
from scoring import Scorer
from scoring.views import View

_Analyse = Callable[[Scorer, str, Sequence[Evaluation]], Sequence[View]]


def of_run(viewer: Viewer, test_set: TestSet, scored: Evaluation) -> Analysis:
    return _open(viewer, test_set, _one, [scored])


def of_pair(viewer: Viewer, test_set: TestSet, first: Evaluation, second: Evaluation) -> Analysis:
    return _open(viewer, test_set, _two, [first, second])


def of_all(viewer: Viewer, test_set: TestSet, runs: Sequence[int]) -> Analysis:
    """What all these runs miss. They are named by their ids on a board that the viewer sees."""
    viewer.require_board(test_set.phase)
    rows = test_set.version.evaluations.filter(submission__in=runs, state=Evaluation.State.SCORED)
    return _open(
        viewer, test_set, _all, list(rows.select_related("submission__file").order_by("pk"))
    )


def _open(
    viewer: Viewer, test_set: TestSet, analyse: _Analyse, scored: Sequence[Evaluation]
) -> Analysis:
    viewer.require_gold(test_set)
    outputs = [each.submission.file.sha256 if each.submission else each.role for each in scored]
    facts = (test_set.version.signature, get_language(), *outputs)
    if not scored:
        return analysis.present([])
    return _cached(analyse, viewer.task.ranking_metric, tuple(scored), facts)


@lru_cache(maxsize=128)
def _cached(
    analyse: _Analyse, metric: str, scored: tuple[Evaluation, ...], facts: tuple[str, ...]
) -> Analysis:
    """`facts` completes the key. No name is kept here, since names depend on who asks."""
    return analysis.present(analyse(datasets.scorer(scored[0].version), metric, scored))


def _one(scorer: Scorer, metric: str, scored: Sequence[Evaluation]) -> Sequence[View]:
    return scorer.kind.analyse(datasets.parsed_run(scored[0]), scorer.gold)


def _two(scorer: Scorer, metric: str, scored: Sequence[Evaluation]) -> Sequence[View]:
    statistics = [vectors.statistics(each) for each in scored]
    runs = [datasets.parsed_run(each) for each in scored]
    return comparison.differing_items(scorer.kind, metric, statistics, runs, scorer.gold)


def _all(scorer: Scorer, metric: str, scored: Sequence[Evaluation]) -> Sequence[View]:
    return scorer.kind.analyse_all([datasets.parsed_run(each) for each in scored], scorer.gold)
