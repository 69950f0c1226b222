"""Makes overall rankings from the stored rankings of their boards, so the two always agree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from django.db import IntegrityError
from pydantic_core import from_json, to_json

from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards.basis import units
from bakeoff.domain.leaderboards.overall.scopes import Scope
from bakeoff.models import OverallRanking, Ranking, Submission
from scoring import Metric, overall
from scoring.document import Document, Row
from scoring.kind import Array
from scoring.overall import Entrant
from scoring.ranking import merit
from scoring.significance.bootstrap import RESAMPLES
from scoring.significance.halves import Halves

#: The rows that stand for one entrant, by corpus.
_Rows = Mapping[str, Row]
#: Every row, best first, by corpus.
_Boards = Mapping[str, Sequence[Row]]
_Entrants = Mapping[Entrant, _Rows]


def keep_up(scope: Scope | None) -> None:
    """Store its rankings, unless a board lags: the last one to be ranked brings this about."""
    if scope and not scope.lags:
        kept = OverallRanking.objects.filter(**_place(scope), key=scope.key)
        for runs in {*OverallRanking.Runs.values} - {*kept.values_list("runs", flat=True)}:
            _make(scope, runs)


def document(scope: Scope, runs: str) -> Document:
    """The stored ranking. While a worker has yet to get to it, the means stand untested.

    One that no worker will make, as after an upgrade or a deletion, is made for its first reader.
    """
    stored = OverallRanking.objects.filter(**_place(scope), runs=runs, key=scope.key)
    if found := stored.values_list("document", flat=True).first():
        return from_json(found)
    return _compute(scope, runs, tested=False) if scope.lags else from_json(_make(scope, runs))


def _make(scope: Scope, runs: str) -> str:
    text = to_json(_compute(scope, runs, tested=True)).decode()
    if (now := scope.afresh()) and now.key == scope.key:
        with suppress(IntegrityError):  # Its track or phase has just been deleted.
            OverallRanking.objects.update_or_create(
                **_place(scope), runs=runs, defaults={"key": scope.key, "document": text}
            )
    return text


def _place(scope: Scope) -> dict[str, Any]:
    board = scope.first
    return {"phase": board.phase, "track": board.track, "subtask": board.corpus.subtask}


def _compute(scope: Scope, runs: str, *, tested: bool) -> Document:
    slugs = {board.pk: board.corpus.slug for board in scope.boards}
    rankings = Ranking.objects.filter(board__in=slugs, runs=runs, is_default=True, category="")
    boards = {slug: list[Row]() for slug in slugs.values()}
    methods = {board.pk: board.as_scored.method for board in scope.boards}
    for pk, text in rankings.values_list("board", "document"):
        stored = from_json(text)
        boards[slugs[pk]] = stored["rows"]
        if stored["metric"] == scope.metric.name:  # Else an imported column ranks that board.
            methods[pk] = stored["significance"]
    method = overall.method_of(methods.values())
    systems = {}
    if runs == OverallRanking.Runs.BY_SYSTEM:
        sent = Submission.objects.filter(entry__board__in=slugs).order_by()
        systems = dict(sent.values_list("pk", "system"))
    metric = scope.metric if scope.first.rubric.title else _as_ordered(scope.metric, boards)
    entrants = {
        _entrant(system, rows, [*boards], metric.name): rows
        for system, rows in _gather(boards, systems)
    }
    if method == Halves.name:
        entrants = _with_units(entrants, metric.name)
    replicates = _mean_replicates(entrants, [*boards], metric.name) if tested else {}
    signatures = (board.test_set.version.signature for board in scope.boards)
    return overall.ranking(metric, list(entrants), replicates, signatures, method)


def _as_ordered(metric: Metric, boards: _Boards) -> Metric:
    """Without the plug-in's definitions, only the boards' order tells which way is better."""
    columns = ([row["metrics"].get(metric.name) for row in rows] for rows in boards.values())
    known = ([score for score in column if score is not None] for column in columns)
    rises = any(merit(scores[0]) < merit(scores[-1]) for scores in known if scores)
    return replace(metric, higher_is_better=not rises)


def _gather(boards: _Boards, systems: Mapping[int, str]) -> list[tuple[str, _Rows]]:
    """Each entrant's system, if any, and its latest rows. Ties keep this order, not the names'."""
    rows = [(slug, row) for slug, own in boards.items() for row in own]
    rows.sort(key=lambda each: (each[1].get("received_at", ""), each[1].get("id", 0)))
    found: dict[tuple[str, int | None, str], dict[str, Row]] = defaultdict(dict)
    for slug, row in rows:
        found[row["role"], row.get("team_id"), systems.get(row.get("id", 0), "")][slug] = row
    return [(system, own) for (_role, _team, system), own in found.items()]


def _entrant(system: str, rows: _Rows, slugs: Sequence[str], metric: str) -> Entrant:
    scores = {slug: rows[slug]["metrics"].get(metric) if slug in rows else None for slug in slugs}
    row = next(iter(rows.values()))
    if row["role"] != "run":
        return Entrant(row["name"], scores, row["role"])
    ids = {slug: rows[slug]["id"] for slug in slugs if slug in rows}
    extra = {"team": row["team"], "team_id": row["team_id"], "run_ids": ids}
    return Entrant(system or row["team"], scores, extra=extra)


def _with_units(entrants: _Entrants, metric: str) -> dict[Entrant, _Rows]:
    steps = units([row["evaluation"] for own in entrants.values() for row in own.values()], metric)
    return {
        replace(each, unit=min(steps.get(row["evaluation"], 0) for row in rows.values())): rows
        for each, rows in entrants.items()
    }


def _mean_replicates(
    entrants: _Entrants, slugs: Sequence[str], metric: str
) -> dict[Entrant, Array]:
    """Of the complete entrants that have replicates on every corpus."""
    complete = {each: rows for each, rows in entrants.items() if each.is_complete}
    lacking: set[Entrant] = set()

    def on(slug: str) -> Array:
        ids = {each: rows[slug]["evaluation"] for each, rows in complete.items()}
        found, blank = vectors.replicates([*ids.values()], metric), np.zeros(RESAMPLES)
        lacking.update(each for each, pk in ids.items() if pk not in found)
        return np.stack([found.get(pk, blank) for pk in ids.values()])

    means = overall.mean_replicates(map(on, slugs)) if complete else ()
    return {each: own for each, own in zip(complete, means, strict=True) if each not in lacking}
