"""Two of a site's scores, to be compared as their board compares them."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find, not_found
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.basis import Basis
from bakeoff.errors import Invalid
from bakeoff.models import Board, Evaluation, TestSet
from bakeoff.reports.comparison.verdicts import Pair
from bakeoff.reports.tables import board_rows


def board_of(
    viewer: Viewer, test_set: TestSet, scored: Sequence[Evaluation], track: str = ""
) -> Board:
    """The board of this track, or else of the first run, or else the test set's first."""
    boards = viewer.boards().filter(test_set=test_set)
    runs = [each.submission for each in scored if each.submission]
    board = find(boards, track__slug=track) if track else runs[0].board if runs else boards.first()
    if board is None:
        raise not_found()
    # Post-evaluation runs have no imported scores.
    return board.as_scored if any(run.post_evaluation for run in runs) else board


def pair(viewer: Viewer, board: Board, first: Evaluation, second: Evaluation) -> Pair:
    """By the metric that ranks the board, with the names that the viewer may see."""
    if first.version_id != second.version_id:
        message = _(
            "These runs were scored by different versions of the scorer, so they cannot be "
            "compared. Their signatures are {first} and {second}."
        )
        raise Invalid(
            message.format(first=first.version.signature, second=second.version.signature)
        )
    basis = Basis.of(first.version, board.ranked_terms)
    read = basis.with_replicates(basis.read({first.pk, second.pk}))
    found = {each.extra["evaluation"]: each for each in read}
    if found.keys() != {first.pk, second.pk}:
        raise not_found()  # Their version has just been discarded.
    ours, theirs = (replace(found[each.pk], name=name(viewer, each)) for each in (first, second))
    return Pair(basis.rubric, basis.rubric.metric(basis.metric), ours, theirs, bool(basis.column))


def name(viewer: Viewer, scored: Evaluation) -> str:
    """What this viewer may call a run, the baseline or the topline."""
    if scored.submission is None:
        return board_rows.role_name(scored.role)
    names = reading.names(viewer, scored.submission)
    return board_rows.full_name(names.team, names.run)
