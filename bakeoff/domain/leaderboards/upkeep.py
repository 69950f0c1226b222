"""Keeps one board for every track and test set, and marks boards for ranking."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product

from django.db.models import F

from bakeoff import queue
from bakeoff.access import Viewer, find
from bakeoff.domain.writes import acting
from bakeoff.models import Board, Entry, Ranking, Submission, Task, Team, TestSet


def add_missing_boards(task: Task, **lookup: object) -> None:
    """Make the boards that a new track or test set calls for, on the matching test sets."""
    test_sets = TestSet.objects.filter(phase__task=task, phase__frozen_at=None, **lookup)
    wanted = [
        Board(test_set=test_set, track=track)
        for test_set, track in product(test_sets, task.tracks.all())
    ]
    Board.objects.bulk_create(wanted, ignore_conflicts=True)
    new = Board.objects.filter(test_set__in=test_sets, ranked_revision=0)
    queue.send(queue.RANK, new.values_list("pk", flat=True))


def rank_again(**lookup: object) -> None:
    """Have the matching boards ranked again. One that lags has a job on its way already."""
    boards = Board.objects.filter(**lookup)
    up_to_date = list(boards.filter(ranked_revision=F("revision")).values_list("pk", flat=True))
    boards.update(revision=F("revision") + 1)
    queue.send(queue.RANK, up_to_date)


def rank_afresh(**lookup: object) -> None:
    """For unfrozen boards whose runs were deleted: no ranking that names those may be read.

    The empty boards count as a revision, which outdates overall rankings and those under way.
    """
    boards = Board.objects.filter(**lookup)
    Ranking.objects.filter(board__in=boards).delete()
    boards.update(revision=F("revision") + 1, ranked_revision=F("revision") + 1)
    rank_again(**lookup)


@contextmanager
def changing(viewer: Viewer, run: Submission) -> Iterator[Submission]:
    """An act on a run, which is read again under the lock. Its board is then ranked again."""
    with acting(viewer):
        fresh = find(Submission.objects.with_related(), pk=run.pk, entry__team__task=viewer.task)
        yield fresh
        rank_again(pk=fresh.board.pk)


def entry(team: Team, board: Board) -> Entry:
    """The team's entry on the board, unsaved if it has none yet."""
    found = Entry.objects.filter(team=team, board=board).first() or Entry()
    found.team, found.board = team, board
    if board.phase.is_frozen and found.pk is None:
        same_phase = team.entries.filter(board__test_set__phase=board.phase)
        found.frozen_name = same_phase.values_list("frozen_name", flat=True).first() or team.name
    return found
