"""Keeps one board for every track and test set, and marks boards for ranking."""

from django.db.models import F

from bakeoff import queue
from bakeoff.models import Board, Entry, Task, Team, TestSet


def complete(task: Task) -> None:
    """Make the boards that a new track or test set calls for."""
    wanted = [
        Board(test_set=test_set, track=track)
        for test_set in TestSet.objects.filter(phase__task=task, phase__frozen_at=None)
        for track in task.tracks.all()
    ]
    Board.objects.bulk_create(wanted, ignore_conflicts=True)
    queue.ring()


def touch(**lookup: object) -> None:
    """Have the matching boards ranked again."""
    Board.objects.filter(**lookup).update(revision=F("revision") + 1)
    queue.ring()


def entry(team: Team, board: Board) -> Entry:
    """The team's entry on the board, unsaved if it has none yet."""
    found = Entry.objects.filter(team=team, board=board).first() or Entry()
    found.team, found.board = team, board
    return found
