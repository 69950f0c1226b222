"""Where a team stands on every board, and what it has yet to send."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import prefetch_related_objects
from django.utils import timezone

from bakeoff.access import Viewer
from bakeoff.domain.submissions import primaries, quotas
from bakeoff.errors import Refusal
from bakeoff.models import Board, Entry, Submission, Team


@dataclass(frozen=True)
class BoardStatus:
    board: Board
    entry: Entry
    #: Newest first.
    runs: list[Submission]
    #: None too while naming it would give away hidden scores.
    primary: Submission | None
    quota: quotas.Quota
    #: Why this viewer cannot upload here now, or "".
    obstacle: str
    #: Whether it is the quota, if anything, that decides if the team can upload here now.
    is_open: bool
    #: The runs that were sent here, and that an organizer has moved to another track.
    moved_away: list[Submission]

    @property
    def is_missing(self) -> bool:
        return not any(run.is_counted and run.state != "failed" for run in self.runs)


def cells(viewer: Viewer, team: Team) -> list[BoardStatus]:
    """One cell a board, by phase, track and corpus."""
    team, now = viewer.inside_team(team.pk), timezone.now()
    prefetch_related_objects([team], "barred_from")  # `require_upload` asks on every board.
    entries = _entries(viewer, team)
    runs, moved = defaultdict(list), defaultdict(list)
    for run in viewer.runs().filter(entry__team=team):
        runs[run.entry.board_id].append(run)
        moved[run.board.test_set_id, run.moved_from_id].append(run)
    barred_from, found = set(team.barred_from.all()), []
    primary_ids = primaries.each_as_seen(viewer, entries)
    for entry, quota in zip(entries, quotas.of_each(entries, now), strict=True):
        board, primary_id, obstacle = entry.board, primary_ids.get(entry.pk), ""
        primary = next((run for run in runs[board.pk] if run.pk == primary_id), None)
        try:
            viewer.require_upload(entry, now)
            quotas.require_room(quota)
        except Refusal as refusal:
            obstacle = str(refusal)
        is_open = team.is_approved and board.corpus not in barred_from and entry.takes_runs(now)
        away = moved[board.test_set_id, board.track_id]
        found.append(
            BoardStatus(board, entry, runs[board.pk], primary, quota, obstacle, is_open, away)
        )
    return found


def _entries(viewer: Viewer, team: Team) -> list[Entry]:
    """The team's entry on every board, unsaved where it has none yet."""
    saved, entries = {entry.board_id: entry for entry in team.entries.all()}, []
    for board in viewer.boards():
        entry = saved.get(board.pk) or Entry()
        entry.team, entry.board = team, board
        entries.append(entry)
    return entries
