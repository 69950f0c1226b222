"""A phase's boards as one viewer may see them: all that the overview is computed from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.overall import reading as overall_reading
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.leaderboards.reading import Leaderboard
from bakeoff.models import Board, Corpus, Phase, Subtask, Track
from bakeoff.models.board import Place
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Row
from scoring.rubric import Rubric

K = TypeVar("K")


@dataclass(frozen=True)
class RankedBoard:
    """A board with its leaderboard document, whose word counts over the task's settings."""

    board: Board
    document: Leaderboard

    @cached_property
    def place(self) -> Place:
        return self.board.place

    @property
    def rubric(self) -> Rubric:
        return reading.rubric_of(self.board, self.document["runs"])

    @property
    def metric(self) -> Metric:
        return self.rubric.metric(self.document["metric"])

    @cached_property
    def runs(self) -> list[Row]:
        return board_rows.runs(self.document)

    def reference(self, role: str) -> dict[str, float | None]:
        """The metrics of the "baseline" or the "topline"; none if the board has no such row."""
        return next((row["metrics"] for row in self.document["rows"] if row["role"] == role), {})


@dataclass(frozen=True)
class RankedOverall:
    """An overall ranking's boards, with its document."""

    scope: scopes.Scope
    document: overall_reading.Overall

    @cached_property
    def metric(self) -> Metric:
        return overall_reading.mean_metric(self.scope)

    @cached_property
    def runs(self) -> list[Row]:
        """Its teams or systems."""
        return board_rows.runs(self.document)

    @property
    def by_system(self) -> bool:
        return not board_rows.is_primary(self.document)


@dataclass(frozen=True)
class Standings:
    """Of a phase, or of one of its subtasks. Only the latter has one rubric and one metric."""

    phase: Phase
    boards: list[RankedBoard]
    overall: list[RankedOverall] = field(default_factory=list)

    @classmethod
    def read(cls, viewer: Viewer, phase: Phase) -> "Standings":
        viewer.require_board(phase)
        boards = list(viewer.boards().filter(test_set__phase=phase))
        return cls(
            phase,
            [*map(RankedBoard, boards, reading.leaderboards(viewer, boards))],
            [
                RankedOverall(scope, overall_reading.leaderboard(viewer, scope))
                for scope in scopes.among(boards)
            ],
        )

    @cached_property
    def by_subtask(self) -> list["Standings"]:
        return [
            Standings(
                self.phase,
                [each for each in self.boards if each.board.corpus.subtask_id == pk],
                [each for each in self.overall if each.scope.first.corpus.subtask_id == pk],
            )
            for pk in sorted({each.board.corpus.subtask_id for each in self.boards})
        ]

    @property
    def subtask(self) -> Subtask:
        return self.leading.board.subtask

    @property
    def name(self) -> str:
        """The phase's, as its boards show it."""
        return (self.leading.place.phase if self.boards else self.phase).name

    @cached_property
    def rubric(self) -> Rubric:
        """The leading board's, with the metrics that other corpora's own options add."""
        rubrics = [each.rubric for each in (self.leading, *self.boards)]
        metrics: dict[str, Metric] = {}
        for metric in (each for rubric in rubrics for each in rubric.metrics):
            metrics.setdefault(metric.name, metric)
        highlights = dict.fromkeys(name for rubric in rubrics for name in rubric.highlights)
        return rubrics[0].model_copy(
            update={"metrics": (*metrics.values(),), "highlights": (*highlights,)}
        )

    @cached_property
    def leading(self) -> RankedBoard:
        """The board whose metric and method speak for the subtask: one that has been ranked.

        One that imported scores rank speaks only if all are such.
        """
        ranked = [each for each in self.boards if each.document["rows"]] or self.boards
        return next((each for each in ranked if not each.board.imports.rank_by), ranked[0])

    @property
    def metric(self) -> Metric:
        return self.leading.metric

    @cached_property
    def by_track(self) -> dict[Track, list[RankedBoard]]:
        return _grouped(self.boards, lambda each: each.place.track)

    @cached_property
    def by_corpus(self) -> dict[Corpus, list[RankedBoard]]:
        return _grouped(self.boards, lambda each: each.place.corpus)

    @property
    def runs(self) -> list[Row]:
        return runs_of(self.boards)

    @property
    def team_count(self) -> int:
        return len({team_of(run) for run in self.runs})


def _grouped(
    boards: Iterable[RankedBoard], key: Callable[[RankedBoard], K]
) -> dict[K, list[RankedBoard]]:
    groups: dict[K, list[RankedBoard]] = {}
    for each in boards:
        groups.setdefault(key(each), []).append(each)
    return groups


def runs_of(boards: Iterable[RankedBoard]) -> list[Row]:
    return [run for each in boards for run in each.runs]


def team_of(run: Row) -> int | str:
    """The same for all of a team's runs in a phase, anonymous or not."""
    return run["team_id"] or run["team"]
