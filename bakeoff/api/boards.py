"""Leaderboards."""

from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response, patch_vary_headers, set_response_etag
from ninja import Router
from pydantic_core import to_json

from bakeoff import access
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.questions import shown
from bakeoff.models import Ranking

router = Router(tags=["Leaderboards"])


@router.get(
    "tasks/{task}/leaderboards/{phase}/{track}/{corpus}",
    response={200: reading.Leaderboard, 304: None},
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
    category: str = "",
) -> HttpResponseBase:
    """Every row, best first. Send the ETag as If-None-Match to get 304 while nothing changes.

    `?answer-SLUG=VALUE` keeps only the runs with that answer to one of its `questions`.
    """
    viewer = access.task(request.auth, task)
    board = viewer.board(phase, track, corpus)
    document = reading.leaderboard(
        viewer, board, runs=runs.value, method=significance, category=category
    )
    return with_etag(request, shown.filtered(document, shown.filters_in(request.GET)))


def with_etag(request: Request, document: object) -> HttpResponseBase:
    # The rows come from our own ranking. Validating a thousand would take longer than all else.
    response = HttpResponse(to_json(document), content_type="application/json")
    # A digest of the very body cannot go stale, nor be shared by viewers who see different things.
    set_response_etag(response)
    patch_vary_headers(response, ["Authorization"])
    return get_conditional_response(request, response["ETag"], response=response) or response
