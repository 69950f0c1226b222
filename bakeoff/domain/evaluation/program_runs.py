"""Runs that a program scores: whose turn it is, and what follows a first score."""

from collections.abc import Collection

from django.db.models import F, OuterRef, Subquery

from bakeoff.children.programs import Called
from bakeoff.children.runs import Scores
from bakeoff.domain import leases
from bakeoff.domain.evaluation import evaluations, halvings, settling
from bakeoff.domain.writes import locked
from bakeoff.models import Evaluation
from scoring.programs import parts
from scoring.programs.settings import Settings

_TEAM = "submission__entry__team"
_SUBTASK = "version__test_set__corpus__subtask"


def subtasks_under_way(*, is_rescore: bool) -> list[int]:
    taken = leases.taken(evaluations.unfinished()).filter(is_program=True, is_rescore=is_rescore)
    return list(taken.values_list(_SUBTASK, flat=True))


def next_up(*, is_rescore: bool, but: Collection[int] = ()) -> list[int]:
    """Teams take turns, with one fresh run at a time, so nobody's many runs keep others waiting.

    The subtasks in `but` are passed over.
    """
    unfinished = evaluations.unfinished().filter(is_program=True, is_rescore=is_rescore)
    if not unfinished.exists():
        return []
    waiting = leases.free(unfinished).exclude(**{f"{_SUBTASK}__in": but})
    if not is_rescore:
        busy = leases.taken(unfinished).exclude(submission=None).values_list(_TEAM, flat=True)
        waiting = waiting.exclude(**{f"{_TEAM}__in": list(busy)})
    own = Evaluation.objects.filter(is_rescore=is_rescore, **{_TEAM: OuterRef(_TEAM)})
    latest = own.exclude(finished_at=None).order_by("-finished_at").values("finished_at")[:1]
    in_turn = waiting.alias(served=Subquery(latest)).order_by(
        F("served").asc(nulls_first=True), "pk"
    )
    return list(in_turn.values_list("pk", flat=True)[:5])


def twin(evaluation: Evaluation) -> Evaluation | None:
    """The same run, scored under the same signature, as when only a column's label has changed."""
    version = evaluation.version
    settings = Settings.model_validate(version.options)
    if not (evaluation.is_rescore and evaluation.submission_id and settings.is_settled):
        return None
    same = Evaluation.objects.filter(
        submission=evaluation.submission_id,
        state=Evaluation.State.SCORED,
        version__signature=version.signature,
    )
    found = same.order_by("pk").last()
    return found if found and settings.metrics[0].name in found.outcome.scores else None


def finish(evaluation: Evaluation, called: Called, twin: Evaluation | None = None) -> None:
    """Show the score at once. Its interval and its categories' scores follow."""
    version, outcome = evaluation.version, called.outcome
    if outcome.failure:
        evaluations.reject(evaluation, outcome)
        return
    used = Settings.model_validate(version.options)
    settled = used.settled(outcome, called.packages)
    with locked(version.test_set.phase.task_id):
        if not leases.held(evaluation).exists():
            return
        if not used.is_settled:
            settling.settle(version.test_set.corpus.subtask, used, outcome, called.packages)
            version.refresh_from_db(fields=["options"])
            if Settings.model_validate(version.options) != settled:  # Another run was first.
                evaluations.hand_back(evaluation)
                return
        metrics = parts.metrics_of(settled.definitions, outcome)
        unknown = dict.fromkeys(metrics)
        scores = Scores(metrics, None, {}, categories=[(unknown, {})] * len(version.category_sizes))
        if evaluations.finish(evaluation, scores, report=outcome.as_json()) and settled.items:
            halvings.enqueue(evaluation, twin)
