"""Ranks boards, off the request path, into documents that `reading` reads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import F, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _
from pydantic_core import from_json, to_json

from bakeoff.domain.leaderboards.basis import Basis
from bakeoff.domain.leaderboards.earlier import Verdicts, primary_runs, verdicts
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import locked
from bakeoff.errors import Invalid
from bakeoff.models import Board, Entry, Evaluation, Ranking, Submission, Team, Version
from bakeoff.models.imported import NO_IMPORTS
from scoring.document import Document
from scoring.ranking import Contender, Ranges
from scoring.significance.methods import method_named

#: How many runs' replicates are held at once while they are tested against the baseline.
_BATCH = 1000

#: A ranking's `runs`, `method` and `category`.
_Key = tuple[str, str, str]


@dataclass(frozen=True)
class Plan:
    """How a board is to be ranked."""

    board: Board
    version: Version
    terms: Mapping[str, Any]
    #: Whether the version and terms are those of a switch that is yet to be made.
    switches: bool = False

    @classmethod
    def as_it_stands(cls, board: Board) -> "Plan":
        version = board.test_set.version_for(post_evaluation=board.phase.is_frozen)
        return cls(board, version, board.current_terms())

    @property
    def basis(self) -> Basis:
        """Runs that come after a freeze cannot be rated, so have no imported columns."""
        basis = Basis.of(self.version, self.terms)
        return replace(basis, imports=NO_IMPORTS) if self.board.phase.is_frozen else basis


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


def require_rankable(versions: Iterable[Version]) -> None:
    """Refuse an act that would have to `rank` what cannot be ranked."""
    if not all(version.rubric.title for version in versions):
        raise Invalid(_("These boards cannot be ranked until the task's scorer is installed."))


def store(outcome: Outcome, revision: int | None = None) -> None:
    """Under the task's lock, make these the rankings of a revision: by default, the latest."""
    board, terms = outcome.plan.board, outcome.plan.terms
    Board.objects.filter(pk=board.pk).update(ranked_revision=revision or F("revision"), terms=terms)
    board.rankings.filter(runs__in={each.runs for each in outcome.rankings}).delete()
    Ranking.objects.bulk_create(outcome.rankings)


def already_stored(plan: Plan) -> Outcome | None:
    """An outcome with no new rankings, if the board has been ranked just so."""
    board = plan.board
    if plan.switches or board.lags or board.terms != plan.terms:
        return None
    # Release 1 gave verdicts even on undefined scores, which are those without an interval.
    metric = plan.basis.own_metric
    scored = plan.version.evaluations.filter(metrics__has_key=metric)
    if scored.exclude(intervals__has_key=metric).exists():
        return None
    stored = board.rankings.filter(runs=Ranking.Runs.PRIMARY, is_default=True, category="").first()
    return Outcome(plan, [], primary_runs(stored), []) if stored else None


def preview(board: Board, version: Version, *, metric: str, method: str) -> Document:
    """The board of primary runs as it would stand under another version, metric and method."""
    basis = Basis.of(version, board.current_terms() | {"metric": metric, "significance": method})
    chosen = primaries.foreseen(board, version, metric, primaries.due(board))
    runs, references = _contenders(board, basis, chosen)
    return _primary_document(basis, basis.with_replicates([*references, *_primary(runs)]), [])


def compute(plan: Plan, earlier: Iterable[Ranking] | None = None) -> Outcome:
    """Rank a board, keeping the verdicts of `earlier` rankings: by default, the stored ones.

    A frozen board's official rankings are never made again: only that of the later runs is.
    """
    board, basis, is_frozen = plan.board, plan.basis, plan.board.phase.is_frozen
    if earlier is None:
        stored = board.rankings.all()
        earlier = stored.filter(runs=Ranking.Runs.POST_EVALUATION) if is_frozen else stored
    before = {(each.runs, each.method, each.category): each for each in earlier}
    notes = primaries.due(board) if plan.switches else []
    chosen = {} if is_frozen else primaries.foreseen(board, basis.version, basis.own_metric, notes)
    rankings = [
        Ranking(
            board=board,
            runs=view,
            method=method,
            category=category,
            is_default=method == replace(basis, category=category).method,
            document=to_json(document).decode(),
        )
        for (view, method, category), document in _documents(board, basis, chosen, before)
    ]
    return Outcome(plan, rankings, chosen, notes)


def _documents(
    board: Board, basis: Basis, chosen: Mapping[int, int], before: Mapping[_Key, Ranking]
) -> Iterator[tuple[_Key, Document]]:
    runs, references = _contenders(board, basis, chosen)
    is_frozen = board.phase.is_frozen
    key = Ranking.Runs.POST_EVALUATION if is_frozen else Ranking.Runs.ALL, basis.method, ""
    kept = verdicts(before.get(key), basis.document([]))
    yield key, _list_document(basis, runs, references, kept)
    if is_frozen:
        return
    for part, entrants in basis.divided([*references, *_primary(runs)]):
        contenders = part.with_replicates(entrants)
        for method in part.methods:
            key = Ranking.Runs.PRIMARY, method, part.category
            by_method = replace(part, own_method=method)
            kept = verdicts(before.get(key), by_method.document([]))
            yield key, _primary_document(by_method, contenders, kept)


def _contenders(
    board: Board, basis: Basis, chosen: Mapping[int, int]
) -> tuple[list[Contender], list[Contender]]:
    """The admitted teams' counted runs in order of arrival, and the baseline and topline."""
    metric, post_evaluation = basis.own_metric, board.phase.is_frozen
    scored = basis.version.evaluations.filter(state=Evaluation.State.SCORED)
    references = [
        Contender(role, metrics, None, role, {"evaluation": pk, "interval": intervals.get(metric)})
        for pk, role, metrics, intervals in scored.filter(submission=None)
        .order_by("-role")
        .values_list("pk", "role", "metrics", "intervals")
        if metrics
    ]
    # In one query, PostgreSQL pairs every entry with every run until its statistics know the board.
    admitted = board.entries.filter(team__status=Team.Status.APPROVED)
    named = admitted.values_list("pk", "team", "frozen_name" if post_evaluation else "team__name")
    teams = {entry: team for entry, *team in named}
    rows = scored.filter(
        submission__entry__in=teams,
        submission__standing=Submission.Standing.COUNTED,
        submission__post_evaluation=post_evaluation,
    ).order_by("submission__received_at", "submission_id")
    runs = []
    for pk, metrics, intervals, run, name, received, entry in rows.values_list(
        *("pk", _as_text("metrics"), _as_text("intervals"), "submission", "submission__name"),
        *("submission__received_at", "submission__entry"),
    ):
        team_id, team = teams[entry]
        extra = {
            "team": team,
            "id": run,
            "interval": from_json(intervals).get(metric),
            "primary": chosen.get(entry) == run,
            "received_at": received.isoformat(),
            "team_id": team_id,
            "entry": entry,
            "evaluation": pk,
        }
        runs.append(Contender(name, from_json(metrics), extra=extra))
    return basis.with_imported(runs), basis.with_imported(references)


def _as_text(name: str) -> Cast:
    """For `from_json`, which reads a JSON field several times as fast as Django does."""
    return Cast(name, TextField())


def _primary(runs: Sequence[Contender]) -> list[Contender]:
    return [run for run in runs if run.extra["primary"]]


def _primary_document(
    basis: Basis, contenders: Sequence[Contender], kept: Sequence[Verdicts]
) -> Document:
    order = basis.order(contenders)
    if not basis.is_tested:
        return {**basis.document(order.rows(None)), "matrix": []}
    rows = order.rows(basis.method, earlier=_ranges(kept, contenders, basis))
    return {**basis.document(rows), "matrix": order.matrix(basis.method)}


def _ranges(kept: Sequence[Verdicts], contenders: Sequence[Contender], basis: Basis) -> Ranges:
    """The earlier rank ranges, by contender. Runs that have since left the board are read again."""
    ranges = {row["evaluation"]: row["rank_range"] for row in kept if row["rank_range"]}
    known = {each.extra["evaluation"]: each for each in contenders}
    gone = basis.read(ranges.keys() - known)
    known |= {each.extra["evaluation"]: each for each in basis.with_replicates(gone)}
    return {known[pk]: ranges[pk] for pk in ranges} if ranges.keys() <= known.keys() else {}


def _list_document(
    basis: Basis,
    runs: Sequence[Contender],
    references: Sequence[Contender],
    kept: Sequence[Verdicts],
) -> Document:
    """Every run, without groups. Only new runs are tested against the baseline."""
    beats: dict[int, bool | None] = {}
    if baseline := [each for each in _defined(references, basis) if each.role == "baseline"]:
        kept = kept if method_named(basis.method).keeps_verdicts else []
        before = {row["evaluation"]: row["beats_baseline"] for row in kept}
        tested = _defined(runs, basis)
        beats = {run.extra["evaluation"]: before.get(run.extra["evaluation"]) for run in tested}
        new = [run for run in tested if beats[run.extra["evaluation"]] is None]
        for start in range(0, len(new), _BATCH):
            batch = basis.with_replicates([*baseline, *new[start : start + _BATCH]])
            for row in basis.order(batch).rows(basis.method, grouped=False):
                beats[row["evaluation"]] = row["beats_baseline"]
    rows = basis.order([*references, *runs]).rows(None)
    for row in rows:
        row["beats_baseline"] = beats.get(row["evaluation"])
    return basis.document(rows)


def _defined(contenders: Sequence[Contender], basis: Basis) -> list[Contender]:
    """Those that can be tested. Release 1 stored verdicts on the others too."""
    return [each for each in contenders if each.metrics.get(basis.metric) is not None]
