"""Overall rankings."""

from django.http import HttpResponseBase
from ninja import Router

from bakeoff import access
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.api.boards import with_etag
from bakeoff.domain.leaderboards.overall import reading, scopes
from bakeoff.domain.questions import shown

router = Router(tags=["Leaderboards"])


@router.get(
    "tasks/{task}/overall/{phase}/{track}/{subtask}",
    response={200: reading.Overall, 304: None},
    auth=OPTIONAL,
)
def read_overall(
    request: Request, task: str, phase: str, track: str, subtask: str, runs: str = "primary"
) -> HttpResponseBase:
    """Teams by their mean over the corpora, or with `runs=all` systems. It has an ETag too."""
    viewer = access.task(request.auth, task)
    scope = scopes.find(viewer, phase, track, subtask, fewest=1)
    document = reading.leaderboard(viewer, scope, runs=runs)
    return with_etag(request, shown.filtered(document, shown.filters_in(request.GET)))
