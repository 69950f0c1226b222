"""One run's imported scores, as its board has them. Ask `Viewer.sees_score` first."""

from collections.abc import Sequence
from typing import NamedTuple

from bakeoff.domain.leaderboards.imported import stored
from bakeoff.models import ImportedScore, Submission
from scoring import Metric
from scoring.kind import Metrics


class Rating(NamedTuple):
    metric: Metric
    #: None if the column does not rate the run.
    score: ImportedScore | None
    ranks: bool


def of_run(run: Submission) -> list[Rating]:
    """A post-evaluation run came too late to be rated."""
    if run.post_evaluation:
        return []
    imports, wanted = run.board.imports, {stored.subject(run.pk): run.evaluation.pk}
    found = stored.scores(run.evaluation.version, imports.columns, wanted)
    return [
        Rating(each.metric, found.get((run.evaluation.pk, each.name)), each.name == imports.rank_by)
        for each in imports.columns
    ]


def joined(run: Submission) -> tuple[Metrics, dict[str, Sequence[float]]]:
    """A scored run's metrics and intervals, the imported ones included."""
    metrics, intervals = dict(run.evaluation.metrics or {}), dict(run.evaluation.intervals)
    for metric, score, _ranks in of_run(run):
        metrics[metric.name] = score.value if score else None
        if score and score.interval:
            intervals[metric.name] = score.interval
    return metrics, intervals
