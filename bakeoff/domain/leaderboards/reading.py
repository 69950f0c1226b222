"""Reads a board's stored ranking as one viewer may see it. No statistics are computed here."""

import base64
import hmac
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field
from pydantic_core import from_json

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards.basis import Basis
from bakeoff.domain.questions.shown import Shown
from bakeoff.errors import Invalid, NotFound
from bakeoff.models import Board, Phase, Ranking, Submission, Version
from scoring import Metric
from scoring.document import Document, declared
from scoring.rubric import Rubric


class Leaderboard(Document):
    """A board's ranking, as one viewer may see it."""

    runs: Annotated[str, declared(Ranking.Runs)]
    frozen: bool
    updating: Annotated[bool, Field(description="Whether a newer ranking is on its way.")]
    names: Annotated[
        dict[str, str], Field(description="Of its phase, track and corpus, as frozen.")
    ]
    metric_definitions: Annotated[
        list[dict[str, Any]],
        declared(list[Metric]),
        Field(description="As the scorer of these rows had them."),
    ]


@dataclass(frozen=True)
class Names:
    team: str
    run: str


def leaderboard(
    viewer: Viewer,
    board: Board,
    *,
    runs: str = "primary",
    method: str = "",
    category: str = "",
    with_answers: bool = True,
) -> Leaderboard:
    """Leaderboard JSON. A row that is `anonymous` has aliases for names, and no `team_id`.

    `runs` is one of `Ranking.Runs`. Only primary runs are ranked by every significance method;
    theirs are also the `matrix` of which top runs differ, and the boards of categories.
    """
    viewer.require_board(board.phase)
    require_one_of("runs", runs, Ranking.Runs.values)
    board = _viewed(board, runs)
    method = method and method_of(board, method)
    if category and runs != Ranking.Runs.PRIMARY:
        raise Invalid(_("A category's board ranks primary runs only."))
    if category and category not in viewer.categories(board.test_set):
        raise NotFound(_("This board has no such category, or it waits for the gold's release."))
    stored = board.rankings.filter(runs=runs, category=category)
    by_method = method not in ("", board.method) and runs == Ranking.Runs.PRIMARY
    stored = stored.filter(method=method) if by_method else stored.filter(is_default=True)
    found = stored.values_list("document", flat=True).first()
    document = _as_seen(viewer, board, found, runs=runs, method=method, category=category)
    if with_answers:
        Shown.read(viewer, [board]).join(document)
    return document


def leaderboards(viewer: Viewer, boards: Sequence[Board]) -> list[Leaderboard]:
    """Each board's plain `leaderboard`, in the queries that one would take."""
    for board in boards:
        viewer.require_board(board.phase)
    plain = Ranking.objects.filter(runs=Ranking.Runs.PRIMARY, category="", is_default=True)
    found = dict(plain.filter(board__in=boards).values_list("board", "document"))
    documents = [_as_seen(viewer, board, found.get(board.pk)) for board in boards]
    answers = Shown.read(viewer, boards)
    for document in documents:
        answers.join(document)
    return documents


def _as_seen(
    viewer: Viewer,
    board: Board,
    found: str | None,
    *,
    runs: str = "primary",
    method: str = "",
    category: str = "",
) -> Leaderboard:
    phase, version = board.phase, version_of(board, runs)
    categories = viewer.categories(board.test_set) if runs == Ranking.Runs.PRIMARY else {}
    basis = Basis.of(version, board.ranked_terms)
    basis = replace(basis, own_method=method or basis.own_method)
    document: Document = from_json(found) if found else basis.document([])
    sees_all = viewer.sees_names(phase, None)
    for row in document["rows"]:
        del row["evaluation"]
        if (scores := row.pop("categories", None)) and categories:
            row["categories"] = {name: scores[name] for name in categories if name in scores}
        if row.pop("entry", None):
            row["anonymous"] = not (sees_all or viewer.sees_names(phase, row["team_id"]))
            if row["anonymous"]:
                assert row["team_id"] is not None  # Every entry has a team.
                alias = aliases(phase, row["team_id"], row["id"])
                row.update({"team": alias.team, "name": alias.run, "team_id": None})
    if categories:
        document["categories"] = categories
    if category:
        document["category"] = category
    if version.rubric.signatures:
        document["signatures"] = version.rubric.signatures
    return {
        **document,
        "runs": runs,
        "frozen": phase.is_frozen,
        "updating": board.lags,
        "names": {part: row.name for part, row in board.place._asdict().items()},
        "metric_definitions": [asdict(translated(each)) for each in basis.rubric.metrics],
    }


def version_of(board: Board, runs: str) -> Version:
    """The version whose scores this view of the board holds."""
    return board.test_set.version_for(post_evaluation=runs == Ranking.Runs.POST_EVALUATION)


def rubric_of(board: Board, runs: str) -> Rubric:
    """The definitions of all the columns that this view of the board holds."""
    return _viewed(board, runs).imports.joined(version_of(board, runs).rubric)


def _viewed(board: Board, runs: str) -> Board:
    return board.as_scored if runs == Ranking.Runs.POST_EVALUATION else board


def method_of(board: Board, asked: str) -> str:
    """The significance method that is asked for, or else the board's own."""
    if asked and asked != board.method:
        require_one_of("significance", asked, board.rubric.significance)
    return asked or board.method


def translated(metric: Metric) -> Metric:
    """The metric in the reader's language."""
    return replace(
        metric, label=_(metric.label), description=metric.description and _(metric.description)
    )


def names(viewer: Viewer, run: Submission) -> Names:
    """What this viewer may call a run and its team."""
    if viewer.sees_names(run.board.phase, run.entry.team_id):
        return Names(run.entry.team_name, run.name)
    return aliases(run.board.phase, run.entry.team_id, run.pk)


def require_one_of(name: str, value: str, known: Sequence[str]) -> None:
    if value not in known:
        message = _("“{name}” must be one of: {known}.")
        raise Invalid(message.format(name=name, known=", ".join(known)))


def aliases(phase: Phase, team_id: int, run_id: int) -> Names:
    code = base64.b32encode(hmac.digest(phase.salt.encode(), b"%d" % team_id, "sha256"))
    return Names(_("Team {code}").format(code=code[:6].decode()), f"#{run_id}")
