"""Two of a site's scores, to be compared as their board compares them."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find, not_found
from bakeoff.domain.evaluation import vectors
from bakeoff.domain.leaderboards import reading
from bakeoff.errors import Invalid
from bakeoff.models import Board, Evaluation, TestSet
from bakeoff.reports.comparison.verdicts import Pair
from bakeoff.reports.tables import board_rows
from scoring.ranking import Contender


def board_of(
    viewer: Viewer, test_set: TestSet, scored: Sequence[Evaluation], track: str = ""
) -> Board:
    """The board of this track, or else of the first run, or else the test set's first."""
    boards = viewer.boards().filter(test_set=test_set)
    if track:
        return find(boards, track__slug=track)
    own = (each.submission.board for each in scored if each.submission)
    if board := next(own, None) or boards.first():
        return board
    raise not_found()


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
    rubric, metric = first.version.rubric, board.metric.name
    replicates = vectors.replicates([first.pk, second.pk], metric)
    contenders = (
        Contender(
            name(viewer, each),
            each.metrics or {},
            replicates.get(each.pk),
            unit=each.units.get(metric, 0),
        )
        for each in (first, second)
    )
    return Pair(rubric, rubric.metric(metric), *contenders)


def name(viewer: Viewer, scored: Evaluation) -> str:
    """What this viewer may call a run, the baseline or the topline."""
    if scored.submission is None:
        return board_rows.role_name(scored.role)
    names = reading.names(viewer, scored.submission)
    return board_rows.full_name(names.team, names.run)
