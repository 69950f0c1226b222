"""Ranks boards, off the request path, into documents that `reading` reads."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from django.db.models import F
from pydantic_core import from_json, to_json

from bakeoff.domain.evaluation import vectors
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import locked
from bakeoff.models import Board, Entry, Evaluation, Ranking, Submission, Team, Version
from scoring.document import Document, Row, document_of
from scoring.ranking import Contender, Order, Ranges

#: How many runs' replicates are held at once while they are tested against the baseline.
_BATCH = 1000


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

    def rows_of(self, ranking: Ranking | None) -> list[Row]:
        """The rows of an earlier ranking, if its verdicts hold on this basis."""
        earlier, heading = from_json(ranking.document if ranking else "{}"), self.document([])
        holds = all(earlier.get(name) == value for name, value in heading.items() if name != "rows")
        return earlier["rows"] if holds else []


@dataclass(frozen=True)
class Plan:
    """How a board is to be ranked."""

    board: Board
    version: Version
    terms: Mapping[str, str]
    #: Whether the version and terms are those of a switch that is yet to be made.
    switches: bool = False

    @classmethod
    def as_it_stands(cls, board: Board) -> "Plan":
        version = board.test_set.version_for(post_evaluation=board.phase.is_frozen)
        return cls(board, version, board.current_terms())

    @property
    def basis(self) -> Basis:
        return Basis(self.version, self.terms["metric"], self.terms["significance"])


@dataclass(frozen=True)
class Outcome:
    """What came of a plan. None of it is stored yet."""

    plan: Plan
    rankings: list[Ranking]
    #: The primary run's id by entry's id, and the notes of `primaries.due` that they rest on.
    primaries: dict[int, int]
    notes: list[Entry]


def rank(board_id: int) -> bool:
    """Replace the board's rankings, unless those of a later revision got there first.

    Returns False if it cannot be ranked: without its plug-in, its metric's direction is unknown.
    """
    board = Board.objects.with_related().filter(pk=board_id).first()
    if board is None or not board.rubric.title:
        return False
    outcome = compute(Plan.as_it_stands(board))
    with locked(board.phase.task_id):
        if Board.objects.filter(pk=board_id, ranked_revision__lt=board.revision).exists():
            store(outcome, board.revision)
    return True


def store(outcome: Outcome, revision: int | None = None) -> None:
    """Under the task's lock, make these the rankings of a revision: by default, the latest."""
    board, terms = outcome.plan.board, outcome.plan.terms
    Board.objects.filter(pk=board.pk).update(ranked_revision=revision or F("revision"), terms=terms)
    board.rankings.filter(runs__in={each.runs for each in outcome.rankings}).delete()
    Ranking.objects.bulk_create(outcome.rankings)


def preview(board: Board, version: Version, *, metric: str, method: str) -> Document:
    """The board of primary runs as it would stand under another version, metric and method."""
    basis = Basis(version, metric, method)
    runs, references = _contenders(board, basis, post_evaluation=False)
    chosen = primaries.foreseen(board, version, metric, primaries.due(board)).values()
    contenders = _with_replicates([*references, *_only(runs, chosen)], metric)
    return _primary_document(basis, contenders, [])


def compute(plan: Plan, earlier: Iterable[Ranking] | None = None) -> Outcome:
    """Rank a board, keeping the verdicts of `earlier` rankings: by default, the stored ones.

    A frozen board's official rankings are never made again: only that of the later runs is.
    """
    board, basis, is_frozen = plan.board, plan.basis, plan.board.phase.is_frozen
    view = Ranking.Runs.POST_EVALUATION if is_frozen else Ranking.Runs.ALL
    if earlier is None:
        earlier = board.rankings.filter(runs=view) if is_frozen else board.rankings.all()
    before = {(each.runs, each.method): each for each in earlier}
    runs, references = _contenders(board, basis, post_evaluation=is_frozen)
    documents, chosen, notes = {}, {}, primaries.due(board) if plan.switches else []
    if not is_frozen:
        chosen = primaries.foreseen(board, basis.version, basis.metric, notes)
        ids = set(chosen.values())
        runs = [replace(r, extra={**r.extra, "primary": r.extra["id"] in ids}) for r in runs]
        contenders = _with_replicates([*references, *_only(runs, ids)], basis.metric)
        for method in dict.fromkeys([*basis.version.rubric.significance, basis.method]):
            key, by_method = (Ranking.Runs.PRIMARY, method), replace(basis, method=method)
            rows = by_method.rows_of(before.get(key))
            documents[key] = _primary_document(by_method, contenders, rows)
    rows = basis.rows_of(before.get((view, basis.method)))
    documents[view, basis.method] = _list_document(basis, runs, references, rows)
    rankings = [
        Ranking(
            board=board,
            runs=view,
            method=method,
            is_default=method == basis.method,
            document=to_json(document).decode(),
        )
        for (view, method), document in documents.items()
    ]
    return Outcome(plan, rankings, chosen, notes)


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


def _primary_document(
    basis: Basis, contenders: Sequence[Contender], earlier: Sequence[Row]
) -> Document:
    order = basis.order(contenders)
    rows = order.rows(basis.method, earlier=_ranges(earlier, contenders, basis.metric))
    return {**basis.document(rows), "matrix": order.matrix(basis.method)}


def _ranges(earlier: Sequence[Row], contenders: Sequence[Contender], metric: str) -> Ranges:
    """The earlier rank ranges, by contender. An evaluation is never changed once it is scored."""
    known = {each.extra["evaluation"]: each for each in contenders}
    gone = [
        Contender(row["name"], row["metrics"], extra={"evaluation": row["evaluation"]})
        for row in earlier
        if row["evaluation"] not in known
    ]
    known |= {each.extra["evaluation"]: each for each in _with_replicates(gone, metric)}
    return {known[row["evaluation"]]: row["rank_range"] for row in earlier if row["rank_range"]}


def _list_document(
    basis: Basis, runs: Sequence[Contender], references: Sequence[Contender], earlier: Sequence[Row]
) -> Document:
    """Every run, without groups. Only new runs are tested against the baseline."""
    verdicts = {row["evaluation"]: row["beats_baseline"] for row in earlier}
    new = [run for run in runs if verdicts.get(run.extra["evaluation"]) is None]
    if baseline := [each for each in references if each.role == Evaluation.Role.BASELINE]:
        for start in range(0, len(new), _BATCH):
            batch = _with_replicates([*baseline, *new[start : start + _BATCH]], basis.metric)
            for row in basis.order(batch).rows(basis.method, grouped=False):
                verdicts[row["evaluation"]] = row["beats_baseline"]
    rows = basis.order([*references, *runs]).rows(None)
    for row in rows:
        row["beats_baseline"] = verdicts.get(row["evaluation"])
    return basis.document(rows)
