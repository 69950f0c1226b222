"""Which boards make an overall ranking."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, not_found
from bakeoff.errors import NotFound
from bakeoff.models import Board
from scoring import Metric

#: Over fewer corpora, a page would only repeat the board. A script may still ask.
_WORTH_SHOWING = 2


@dataclass(frozen=True)
class Scope:
    """The boards of one phase, track and subtask whose corpora count."""

    boards: list[Board]

    def get_absolute_url(self) -> str:
        return reverse("overall", args=self.slugs)

    @property
    def first(self) -> Board:
        return self.boards[0]

    @property
    def slugs(self) -> list[str]:
        """Task, phase, track and subtask, as routes take them."""
        return [*self.first.slugs[:3], self.first.corpus.subtask.slug]

    @cached_property
    def metric(self) -> Metric:
        """The subtask's own: an imported column ranks no more than its test set."""
        return self.first.as_scored.metric

    @property
    def lags(self) -> bool:
        """A frozen board lags only behind post-evaluation runs, which have no part here."""
        return not self.first.phase.is_frozen and any(board.lags for board in self.boards)

    @property
    def key(self) -> str:
        """It changes whenever the ranking could."""
        is_frozen = self.first.phase.is_frozen
        boards = [
            (each.pk, each.corpus.slug, None if is_frozen else each.ranked_revision)
            for each in self.boards
        ]
        facts = boards, self.metric.name, self.metric.higher_is_better
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def afresh(self) -> "Scope | None":
        return around(self.first.pk, fewest=1)


def among(boards: Iterable[Board], *, fewest: int = _WORTH_SHOWING) -> list[Scope]:
    """The overall rankings that these boards make. It takes no query."""
    counted = defaultdict(list)
    for board in boards:
        if board.counts_overall:
            counted[_place(board)].append(board)
    return [Scope(same) for same in counted.values() if len(same) >= fewest]


def beside(board: Board, boards: Iterable[Board]) -> Scope | None:
    """That of this board's phase, track and subtask, if it exists. `boards` are the task's."""
    return next(iter(among(each for each in boards if _place(each) == _place(board))), None)


def around(board_id: int, *, fewest: int = _WORTH_SHOWING) -> Scope | None:
    """The same, read from the database."""
    siblings = Board.objects.filter(
        track__boards=board_id,
        test_set__phase__test_sets__boards=board_id,
        test_set__corpus__subtask__corpora__test_sets__boards=board_id,
    )
    ids = list(siblings.values_list("pk", flat=True))
    if len(ids) < fewest:
        return None
    return next(iter(among(Board.objects.with_related().filter(pk__in=ids), fewest=fewest)), None)


def find(
    viewer: Viewer, phase: str, track: str, subtask: str, *, fewest: int = _WORTH_SHOWING
) -> Scope:
    """Which rankings exist is no secret. Their results are read through `require_board`."""
    boards = viewer.boards().filter(
        test_set__phase=viewer.phase(phase), test_set__corpus__subtask=viewer.subtask(subtask)
    )
    same = [board for board in boards if board.track.slug == track]
    for scope in among(same, fewest=fewest):
        return scope
    if same:
        raise NotFound(_("There is no overall ranking here: it needs two corpora that count."))
    raise not_found()


def _place(board: Board) -> tuple[int, int, int]:
    return board.test_set.phase_id, board.track_id, board.corpus.subtask_id
