"""Reads an overall ranking as one viewer may see it."""

from dataclasses import asdict, replace
from typing import Annotated, Any, NotRequired, cast

from django.utils.translation import gettext as _
from pydantic import Field
from typing_extensions import TypedDict

from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.overall import computing
from bakeoff.domain.leaderboards.overall.scopes import Scope
from bakeoff.domain.questions.shown import Shown
from bakeoff.models import OverallRanking
from scoring import Metric, overall
from scoring.document import Document, Row, declared


class OverallRow(Row):
    """A team or a system. One that lacks a corpus has no mean and no rank."""

    corpora: Annotated[dict[str, float | None], Field(description="Each corpus's score.")]
    run_ids: NotRequired[Annotated[dict[str, int], Field(description="Each corpus's run.")]]


class CountedCorpus(TypedDict):
    slug: str
    name: str
    signature: str
    entered: Annotated[bool, Field(description="Whether anyone has a run on it.")]


class Overall(Document):
    """A subtask's ranking across its corpora, as one viewer may see it."""

    rows: Annotated[list[Row], declared(list[OverallRow])]  # type: ignore[misc]
    runs: Annotated[str, Field(description="`primary` ranks teams, and `all` systems.")]
    frozen: bool
    updating: Annotated[bool, Field(description="Whether a newer ranking is on its way.")]
    names: Annotated[dict[str, str], Field(description="Of its phase, track and subtask.")]
    mean_of: Annotated[str, Field(description="The metric that is averaged.")]
    metric_definitions: Annotated[list[dict[str, Any]], declared(list[Metric])]
    corpora: list[CountedCorpus]


def leaderboard(viewer: Viewer, scope: Scope, *, runs: str = "primary") -> Overall:
    """An anonymous system goes by the alias of the first of its runs that stand for it."""
    board = scope.first
    viewer.require_board(board.phase)
    reading.require_one_of("runs", runs, OverallRanking.Runs.values)
    document = computing.document(scope, runs)
    entered: set[str] = set()
    for row in cast(list[OverallRow], document["rows"]):
        if team_id := row.get("team_id"):
            entered.update(row["run_ids"])
            row["anonymous"] = not viewer.sees_names(board.phase, team_id)
            if row["anonymous"]:
                alias = reading.aliases(board.phase, team_id, min(row["run_ids"].values()))
                name = alias.run if runs == OverallRanking.Runs.BY_SYSTEM else alias.team
                row.update({"team": alias.team, "name": name, "team_id": None})
    Shown.read(viewer, scope.boards).join(document)
    place = board.place
    return {
        **document,
        "runs": runs,
        "frozen": board.phase.is_frozen,
        "updating": scope.lags,
        "names": {
            "phase": place.phase.name,
            "track": place.track.name,
            "subtask": board.subtask.name,
        },
        "mean_of": scope.metric.name,
        "metric_definitions": [asdict(mean_metric(scope))],
        "corpora": [
            {
                "slug": each.corpus.slug,
                "name": each.place.corpus.name,
                "signature": each.test_set.version.signature,
                "entered": each.corpus.slug in entered,
            }
            for each in scope.boards
        ],
    }


def mean_metric(scope: Scope) -> Metric:
    """In the reader's language."""
    label = _(scope.metric.label)
    return replace(
        overall.mean_of(scope.metric),
        label=_("Mean {metric}").format(metric=label),
        description=_("The unweighted mean of {metric} over the corpora.").format(metric=label),
    )
