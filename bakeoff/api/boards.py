"""Leaderboards."""

from datetime import datetime

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response, patch_vary_headers, set_response_etag
from ninja import Router
from pydantic import Field
from pydantic_core import to_json

from bakeoff import access
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.api.shapes import Answer
from bakeoff.domain.leaderboards import reading
from bakeoff.models import Evaluation, Ranking
from scoring import Metric

router = Router(tags=["Leaderboards"])


class Row(Answer):
    """Baseline and topline lack the fields from `id` on."""

    name: str
    role: Evaluation.Role
    rank: int | None
    rank_range: tuple[int, int] | None
    group: int | None
    beats_baseline: bool | None
    metrics: dict[str, int | float | None]
    interval: tuple[float, float] | None = Field(description="95%, of the ranking metric.")
    id: int | None = None
    team: str | None = None
    team_id: int | None = None
    anonymous: bool | None = Field(None, description="Whether `team` and `name` are aliases.")
    primary: bool | None = None
    received_at: datetime | None = None


class Leaderboard(Answer):
    signature: str
    metric: str
    significance: str
    resamples: int
    seed: int
    runs: Ranking.Runs
    frozen: bool
    updating: bool = Field(description="Whether a newer ranking is on its way.")
    names: dict[str, str] = Field(description="Of its phase, track and corpus, as frozen.")
    metric_definitions: list[Metric] = Field(description="As the scorer of these rows had them.")
    rows: list[Row]
    matrix: list[list[bool]] | None = Field(None, description="Which of the top runs differ.")


@router.get(
    "tasks/{task}/leaderboards/{phase}/{track}/{corpus}",
    response={200: Leaderboard, 304: None},
    auth=OPTIONAL,
)
def read_leaderboard(
    request: Request,
    task: str,
    phase: str,
    track: str,
    corpus: str,
    runs: Ranking.Runs = Ranking.Runs.PRIMARY,
    significance: str = "",
) -> HttpResponseBase:
    """Every row, best first. Send the ETag as If-None-Match to get 304 while nothing changes."""
    viewer = access.task(request.auth, task)
    board = viewer.board(phase, track, corpus)
    document = reading.leaderboard(viewer, board, runs=runs.value, method=significance)
    # The rows come from our own ranking. Validating a thousand would take longer than all else.
    response = HttpResponse(to_json(document), content_type="application/json")
    # A digest of the very body cannot go stale, nor be shared by viewers who see different things.
    set_response_etag(response)
    patch_vary_headers(response, ["Authorization"])
    return get_conditional_response(request, response["ETag"], response=response) or response
