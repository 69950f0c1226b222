"""Ranks boards, off the request path, into documents that `leaderboards` reads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from pydantic_core import from_json, to_json

from bakeoff.domain import primaries, vectors
from bakeoff.domain.writes import locked
from bakeoff.models import Board, Evaluation, Ranking, Submission, Version
from scoring import ranking
from scoring.ranking import Contender
from scoring.significance import bootstrap

Document = dict[str, Any]

_LEASE = timedelta(seconds=15)


def lagging() -> QuerySet[Board]:
    return Board.objects.filter(ranked_revision__lt=F("revision"))


def rank_next() -> bool:
    """Rank one board that lags. A burst of runs is ranked once, by one worker."""
    free = lagging().filter(Q(ranking_until=None) | Q(ranking_until__lte=Now()))
    longest_waiting = free.order_by(F("ranking_until").asc(nulls_first=True))
    for pk in longest_waiting.values_list("pk", flat=True)[:5]:
        if free.filter(pk=pk).update(ranking_until=Now() + _LEASE):
            rank(pk)
            return True
    return False


def rank(board_id: int) -> None:
    """Replace the board's rankings, unless those of a later revision got there first."""
    board = Board.objects.whole().filter(pk=board_id).first()
    if board is None:
        return
    rankings = _compute(board)
    with locked(board.phase.task_id):
        row = Board.objects.filter(pk=board_id)
        if row.filter(ranked_revision__lt=board.revision).update(ranked_revision=board.revision):
            board.rankings.filter(runs__in={each.runs for each in rankings}).delete()
            Ranking.objects.bulk_create(rankings)
        row.update(ranking_until=Now())


def preview(board: Board, version: Version) -> Document:
    """The board of primary runs as it would stand under another version."""
    task = board.phase.task
    runs, references = _contenders(board, version, post_evaluation=False)
    chosen = {**primaries.of_board(board)}
    if board.phase.primary == board.phase.Primary.BEST:
        entries = board.entries.exclude(chosen=None, settled=None).values_list("pk", flat=True)
        fixed = {*entries, *primaries.due(board)}
        best_first = ranking.Ranking(task.kind, task.ranking_metric, runs).contenders
        for run in reversed(best_first):
            if run.extra["entry"] not in fixed:
                chosen[run.extra["entry"]] = run.extra["id"]
    contenders = _with_replicates([*references, *_only(runs, chosen.values())], task.ranking_metric)
    return _primary_document(board, version, contenders, task.significance)


def _compute(board: Board) -> list[Ranking]:
    task, version = board.phase.task, board.test_set.version
    runs, references = _contenders(board, version, post_evaluation=board.phase.is_frozen)
    if board.phase.is_frozen:
        view = Ranking.Runs.POST_EVALUATION
        documents = {(view, task.significance): _list_document(board, view, runs, references)}
    else:
        chosen = set(primaries.of_board(board).values())
        runs = [replace(r, extra={**r.extra, "primary": r.extra["id"] in chosen}) for r in runs]
        contenders = _with_replicates([*references, *_only(runs, chosen)], task.ranking_metric)
        documents = {
            (Ranking.Runs.PRIMARY, method): _primary_document(board, version, contenders, method)
            for method in task.kind.significance
        }
        view = Ranking.Runs.ALL
        documents[view, task.significance] = _list_document(board, view, runs, references)
    return [
        Ranking(
            board=board,
            runs=view,
            method=method,
            is_default=method == task.significance,
            document=to_json(document).decode(),
        )
        for (view, method), document in documents.items()
    ]


def _contenders(
    board: Board, version: Version, *, post_evaluation: bool
) -> tuple[list[Contender], list[Contender]]:
    """The board's counted runs in order of arrival, and its baseline and topline."""
    metric = board.phase.task.ranking_metric
    scored = version.evaluations.filter(state=Evaluation.State.SCORED)
    references = [
        Contender(role, metrics, None, role, {"evaluation": pk, "interval": intervals.get(metric)})
        for pk, role, metrics, intervals in scored.filter(submission=None)
        .order_by("-role")
        .values_list("pk", "role", "metrics", "intervals")
        if metrics
    ]
    rows = scored.filter(
        submission__entry__board=board,
        submission__standing=Submission.Standing.COUNTED,
        submission__post_evaluation=post_evaluation,
    ).order_by("submission__received_at", "submission_id")
    runs = []
    for pk, metrics, intervals, run, name, received, entry, team_id, team in rows.values_list(
        *("pk", "metrics", "intervals", "submission", "submission__name"),
        *("submission__received_at", "submission__entry"),
        *("submission__entry__team", "submission__entry__team__name"),
    ):
        extra = {"team": team, "id": run, "interval": intervals.get(metric), "primary": False}
        extra |= {"received_at": received.isoformat(), "team_id": team_id}
        runs.append(Contender(name, metrics, extra=extra | {"entry": entry, "evaluation": pk}))
    return runs, references


def _only(runs: Sequence[Contender], ids: Collection[int]) -> list[Contender]:
    wanted = set(ids)
    return [run for run in runs if run.extra["id"] in wanted]


def _with_replicates(contenders: Sequence[Contender], metric: str) -> list[Contender]:
    found = vectors.replicates([each.extra["evaluation"] for each in contenders], metric)
    return [replace(each, replicates=found.get(each.extra["evaluation"])) for each in contenders]


def _primary_document(
    board: Board, version: Version, contenders: Sequence[Contender], method: str
) -> Document:
    task = board.phase.task
    order = ranking.Ranking(task.kind, task.ranking_metric, contenders)
    ranked = {"rows": order.rows(method), "matrix": order.matrix(method)}
    return heading(board, version, method) | ranked


def _list_document(
    board: Board, view: str, runs: Sequence[Contender], references: Sequence[Contender]
) -> Document:
    """Every run, without groups. Only new runs are tested against the baseline."""
    task = board.phase.task
    kind, metric, method = task.kind, task.ranking_metric, task.significance
    head = heading(board, board.test_set.version, method)
    verdicts = _earlier_verdicts(board, view, head)
    new = [run for run in runs if run.extra["evaluation"] not in verdicts]
    tested = ranking.Ranking(kind, metric, _with_replicates([*references, *new], metric))
    verdicts |= {r["evaluation"]: r["beats_baseline"] for r in tested.rows(method, grouped=False)}
    rows = ranking.Ranking(kind, metric, [*references, *runs]).rows(None)
    for row in rows:
        row["beats_baseline"] = verdicts[row["evaluation"]]
    return head | {"rows": rows}


def _earlier_verdicts(board: Board, view: str, head: Mapping[str, Any]) -> dict[int, bool]:
    stored = board.rankings.filter(runs=view).values_list("document", flat=True).first()
    earlier = from_json(stored or "{}")
    if any(earlier.get(name) != value for name, value in head.items()):
        return {}
    verdicts = ((row["evaluation"], row["beats_baseline"]) for row in earlier["rows"])
    return {pk: verdict for pk, verdict in verdicts if verdict is not None}


def heading(board: Board, version: Version, method: str) -> Document:
    """What a ranking states about itself."""
    return {
        "signature": version.signature,
        "metric": board.phase.task.ranking_metric,
        "significance": method,
        "resamples": bootstrap.RESAMPLES,
        "seed": bootstrap.SEED,
    }
