"""Ranks and compares results held in memory."""

from collections.abc import Iterable, Mapping

from scoring.categories import sizes
from scoring.document import Document, document_of
from scoring.errors import FaultyKind, InputError
from scoring.language import gettext as _
from scoring.ranking import Comparison, Contender, Order, compare_replicates
from scoring.registry import check_ranking
from scoring.rubric import rubric_of
from scoring.scorer import Result, Scorer
from scoring.significance import bootstrap


def leaderboard(
    scorer: Scorer,
    runs: Mapping[str, Result],
    *,
    metric: str | None = None,
    significance: str | None = None,
    baselines: bool = True,
) -> Document:
    """The leaderboard JSON of these runs, best row first."""
    kind = scorer.kind
    metric, method = metric or kind.ranking_metric, significance or kind.significance[0]
    if metric == kind.ranking_metric and metric not in (each.name for each in kind.metrics):
        message = _("The kind “{kind}” is faulty: it ranks by “{metric}”, which it lacks.")
        raise FaultyKind(message.format(kind=kind.name, metric=metric))
    check_ranking(kind, metric, method, scorer.dataset.options)
    _check_comparable(scorer.signature, runs.values())
    if any(result.metrics[metric] is None for result in runs.values()):
        perfect = scorer.score_parsed(kind.perfect_run(scorer.gold))
        if perfect.metrics[metric] is None:
            raise _unrankable(metric)
    references = scorer.reference_runs() if baselines else {}
    contenders = [
        contender(role, scorer.score(file), metric, role) for role, file in references.items()
    ] + [contender(name, result, metric) for name, result in runs.items()]
    rows = Order(rubric_of(kind), metric, contenders).rows(method)
    document = document_of(rows, signature=scorer.signature, metric=metric, method=method)
    if scorer.categories:
        document["categories"] = sizes(scorer.categories)
    if kind.signatures:
        document["signatures"] = dict(kind.signatures)
    return document


def contender(name: str, result: Result, metric: str, role: str = "run") -> Contender:
    """A result, ready to be ranked by `metric`."""
    replicates = result.replicates.get(metric)
    extra: dict[str, object] = {
        "interval": None if replicates is None else list(bootstrap.interval(replicates)),
        "warnings": result.warnings if role == "run" else [],
    }
    if result.categories:
        extra["categories"] = {name: each.metrics for name, each in result.categories.items()}
    return Contender(
        name, result.metrics, replicates, role, extra, unit=result.units.get(metric, 0)
    )


def compare(first: Result, second: Result, *, metric: str | None = None) -> Comparison:
    """The paired test of `first` minus `second`: by the bootstrap, or a program's by halves."""
    metric = metric or first.kind.ranking_metric
    _check_comparable(first.signature, [first, second])
    ours, theirs = first.metrics.get(metric), second.metrics.get(metric)
    if (ours is None and theirs is None) or not first.kind.metric(metric).ranks:
        raise _unrankable(metric)
    if ours is None or theirs is None:
        message = _("{metric} is undefined for one of these runs, so they cannot be tested.")
        raise InputError(message.format(metric=metric))
    if metric not in first.replicates or metric not in second.replicates:
        message = _("{metric} has no interval for one of these runs, so they cannot be tested.")
        raise InputError(message.format(metric=metric))
    unit = min(each.units.get(metric, 0) for each in (first, second))
    replicates = first.replicates[metric], second.replicates[metric]
    return compare_replicates(ours - theirs, *replicates, unit)


def _check_comparable(signature: str, results: Iterable[Result]) -> None:
    for result in results:
        if result.signature != signature:
            raise InputError(_("These runs were scored on different data or with other options."))


def _unrankable(metric: str) -> InputError:
    return InputError(_("This data cannot rank runs by “{name}”.").format(name=metric))
