"""Ranks boards, off the request path, into documents that `reading` reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pydantic_core import from_json, to_json

from bakeoff.domain.evaluation import vectors
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import locked
from bakeoff.models import Board, Evaluation, Ranking, Submission, Team, Version
from scoring.document import Document, Row, document_of
from scoring.ranking import Contender, Order


@dataclass(frozen=True)
class Basis:
    """What a ranking's order and verdicts rest on."""

    version: Version
    metric: str
    method: str

    def document(self, rows: list[Row]) -> Document:
        signature = self.version.signature
        return document_of(rows, signature=signature, metric=self.metric, method=self.method)

    def order(self, contenders: Sequence[Contender]) -> Order:
        return Order(self.version.rubric, self.metric, contenders)


def rank(board_id: int) -> bool:
    """Replace the board's rankings, unless those of a later revision got there first.

    Returns False if it cannot be ranked: without its plug-in, its metric's direction is unknown.
    """
    board = Board.objects.with_related().filter(pk=board_id).first()
    if board is None or not board.rubric.title:
        return False
    rankings = _compute(board)
    with locked(board.phase.task_id):
        row = Board.objects.filter(pk=board_id)
        if row.filter(ranked_revision__lt=board.revision).update(
            ranked_revision=board.revision, terms=board.current_terms()
        ):
            board.rankings.filter(runs__in={each.runs for each in rankings}).delete()
            Ranking.objects.bulk_create(rankings)
    return True


def preview(board: Board, version: Version, *, metric: str, method: str) -> Document:
    """The board of primary runs as it would stand under another version, metric and method."""
    basis = Basis(version, metric, method)
    runs, references = _contenders(board, basis, post_evaluation=False)
    chosen = primaries.foreseen(board, version, metric).values()
    return _primary_document(basis, _with_replicates([*references, *_only(runs, chosen)], metric))


def _compute(board: Board) -> list[Ranking]:
    """A frozen board's official rankings are never made again: only that of the later runs is."""
    terms, is_frozen = board.current_terms(), board.phase.is_frozen
    version = board.test_set.version_for(post_evaluation=is_frozen)
    basis = Basis(version, terms["metric"], terms["significance"])
    runs, references = _contenders(board, basis, post_evaluation=is_frozen)
    view, documents = Ranking.Runs.POST_EVALUATION, {}
    if not is_frozen:
        view, chosen = Ranking.Runs.ALL, set(primaries.of_board(board).values())
        runs = [replace(r, extra={**r.extra, "primary": r.extra["id"] in chosen}) for r in runs]
        contenders = _with_replicates([*references, *_only(runs, chosen)], basis.metric)
        for method in dict.fromkeys([*version.rubric.significance, basis.method]):
            by_method = replace(basis, method=method)
            documents[Ranking.Runs.PRIMARY, method] = _primary_document(by_method, contenders)
    documents[view, basis.method] = _list_document(board, view, basis, runs, references)
    return [
        Ranking(
            board=board,
            runs=view,
            method=method,
            is_default=method == basis.method,
            document=to_json(document).decode(),
        )
        for (view, method), document in documents.items()
    ]


def _contenders(
    board: Board, basis: Basis, *, post_evaluation: bool
) -> tuple[list[Contender], list[Contender]]:
    """The admitted teams' counted runs in order of arrival, and the baseline and topline."""
    metric = basis.metric
    scored = basis.version.evaluations.filter(state=Evaluation.State.SCORED)
    references = [
        Contender(role, metrics, None, role, {"evaluation": pk, "interval": intervals.get(metric)})
        for pk, role, metrics, intervals in scored.filter(submission=None)
        .order_by("-role")
        .values_list("pk", "role", "metrics", "intervals")
        if metrics
    ]
    rows = scored.filter(
        submission__entry__board=board,
        submission__entry__team__status=Team.Status.APPROVED,
        submission__standing=Submission.Standing.COUNTED,
        submission__post_evaluation=post_evaluation,
    ).order_by("submission__received_at", "submission_id")
    name_of_team = "frozen_name" if post_evaluation else "team__name"
    runs = []
    for pk, metrics, intervals, run, name, received, entry, team_id, team in rows.values_list(
        *("pk", "metrics", "intervals", "submission", "submission__name"),
        *("submission__received_at", "submission__entry"),
        *("submission__entry__team", f"submission__entry__{name_of_team}"),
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


def _primary_document(basis: Basis, contenders: Sequence[Contender]) -> Document:
    order = basis.order(contenders)
    return {**basis.document(order.rows(basis.method)), "matrix": order.matrix(basis.method)}


def _list_document(
    board: Board,
    view: str,
    basis: Basis,
    runs: Sequence[Contender],
    references: Sequence[Contender],
) -> Document:
    """Every run, without groups. Only new runs are tested against the baseline."""
    verdicts = _earlier_verdicts(board, view, basis)
    new = [run for run in runs if run.extra["evaluation"] not in verdicts]
    tested = basis.order(_with_replicates([*references, *new], basis.metric))
    for row in tested.rows(basis.method, grouped=False):
        verdicts[row["evaluation"]] = row["beats_baseline"]
    rows = basis.order([*references, *runs]).rows(None)
    for row in rows:
        row["beats_baseline"] = verdicts[row["evaluation"]]
    return basis.document(rows)


def _earlier_verdicts(board: Board, view: str, basis: Basis) -> dict[int, bool | None]:
    stored = board.rankings.filter(runs=view).values_list("document", flat=True).first()
    earlier, heading = from_json(stored or "{}"), basis.document([])
    if any(earlier.get(name) != value for name, value in heading.items() if name != "rows"):
        return {}
    verdicts = ((row["evaluation"], row["beats_baseline"]) for row in earlier["rows"])
    return {pk: verdict for pk, verdict in verdicts if verdict is not None}
