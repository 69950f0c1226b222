"""A phase's boards as one viewer may see them: all that the overview is computed from."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.reading import Leaderboard
from bakeoff.models import Board, Corpus, Phase, Track
from bakeoff.models.board import Place
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Row
from scoring.rubric import Rubric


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
        return reading.version_of(self.board, self.document["runs"]).rubric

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
class Standings:
    phase: Phase
    boards: list[RankedBoard]

    @classmethod
    def read(cls, viewer: Viewer, phase: Phase) -> "Standings":
        viewer.require_board(phase)
        boards = viewer.boards().filter(test_set__phase=phase)
        return cls(
            phase, [RankedBoard(board, reading.leaderboard(viewer, board)) for board in boards]
        )

    @property
    def name(self) -> str:
        """The phase's, as its boards show it."""
        return (self.leading.place.phase if self.boards else self.phase).name

    @property
    def rubric(self) -> Rubric:
        return self.leading.rubric

    @cached_property
    def leading(self) -> RankedBoard:
        """The board whose metric and method speak for the phase: one that has been ranked."""
        return max(self.boards, key=lambda each: bool(each.document["rows"]))

    @property
    def metric(self) -> Metric:
        return self.leading.metric

    @cached_property
    def by_track(self) -> dict[Track, list[RankedBoard]]:
        tracks = dict.fromkeys(each.place.track for each in self.boards)
        return {track: [s for s in self.boards if s.place.track == track] for track in tracks}

    @cached_property
    def by_corpus(self) -> dict[Corpus, list[RankedBoard]]:
        corpora = dict.fromkeys(each.place.corpus for each in self.boards)
        return {corpus: [s for s in self.boards if s.place.corpus == corpus] for corpus in corpora}

    @property
    def runs(self) -> list[Row]:
        return runs_of(self.boards)

    @property
    def team_count(self) -> int:
        return len({team_of(run) for run in self.runs})


def runs_of(boards: Iterable[RankedBoard]) -> list[Row]:
    return [run for each in boards for run in each.runs]


def team_of(run: Row) -> int | str:
    """The same for all of a team's runs in a phase, anonymous or not."""
    return run["team_id"] or run["team"]
