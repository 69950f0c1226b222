"""Error analysis of a site's runs. Each function asks for the gold before it looks in its cache."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from django.utils.translation import get_language

from bakeoff.access import Viewer
from bakeoff.domain.evaluation import datasets, vectors
from bakeoff.models import Board, Evaluation
from bakeoff.reports.comparison import analysis, items
from bakeoff.reports.comparison.analysis import Analysis
from scoring import Metric, Scorer
from scoring.analysis import View
from scoring.rubric import rubric_of

_Analyse = Callable[[Scorer, Metric, Sequence[Evaluation]], Sequence[View]]


def of_run(viewer: Viewer, board: Board, scored: Evaluation) -> Analysis:
    return _open(viewer, board, _one, [scored])


def of_pair(viewer: Viewer, board: Board, first: Evaluation, second: Evaluation) -> Analysis:
    return _open(viewer, board, _two, [first, second])


def of_all(viewer: Viewer, board: Board, runs: Sequence[int]) -> Analysis:
    """What all these runs miss. They are named by their ids on a board that the viewer sees."""
    viewer.require_board(board.phase)
    scored = board.test_set.version.evaluations.filter(state=Evaluation.State.SCORED)
    rows = scored.filter(submission__in=runs).select_related("submission__file")
    return _open(viewer, board, _all, list(rows.order_by("pk")))


def _open(
    viewer: Viewer, board: Board, analyse: _Analyse, scored: Sequence[Evaluation]
) -> Analysis:
    viewer.require_gold(board.test_set)
    if not scored:
        return analysis.present([])
    outputs = [each.submission.file.sha256 if each.submission else each.role for each in scored]
    facts = (scored[0].version.signature, get_language(), *outputs)
    return _cached(analyse, board.metric, tuple(scored), facts)


@lru_cache(maxsize=128)
def _cached(
    analyse: _Analyse, metric: Metric, scored: tuple[Evaluation, ...], facts: tuple[str, ...]
) -> Analysis:
    """`facts` completes the key. No name is kept here, since names depend on who asks."""
    return analysis.present(analyse(datasets.scorer(scored[0].version), metric, scored))


def _one(scorer: Scorer, metric: Metric, scored: Sequence[Evaluation]) -> Sequence[View]:
    return scorer.kind.analyse(datasets.parsed_run(scored[0]), scorer.gold)


def _two(scorer: Scorer, metric: Metric, scored: Sequence[Evaluation]) -> Sequence[View]:
    if metric.name not in rubric_of(scorer.kind).names:
        return []
    runs = [datasets.parsed_run(each) for each in scored]
    if scorer.signature == scored[0].version.signature:
        statistics = [vectors.statistics(each) for each in scored]
    else:  # A newer scorer may not read the statistics that an older one stored.
        statistics = [scorer.kind.count(run, scorer.gold) for run in runs]
    return items.differing_items(scorer.kind, metric, statistics, runs, scorer.gold)


def _all(scorer: Scorer, metric: Metric, scored: Sequence[Evaluation]) -> Sequence[View]:
    return scorer.kind.analyse_all([datasets.parsed_run(each) for each in scored], scorer.gold)
