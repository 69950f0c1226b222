"""What monitors ask. Nothing here names a task, a team or a score."""

from django.conf import settings
from django.db import Error
from django.db.models import Count, Min, Sum
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from bakeoff import disk
from bakeoff.domain.evaluation import evaluations, workers
from bakeoff.domain.leaderboards import claims
from bakeoff.domain.notices import outbox
from bakeoff.models import Evaluation


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    """Fails only with the database: without a worker, the site still takes uploads."""
    room = disk.has_room()
    try:
        return JsonResponse({"database": True, "worker": workers.alive().exists(), "disk": room})
    except Error:
        return JsonResponse({"database": False, "worker": None, "disk": room}, status=503)


@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    """Read from the database, so one scrape covers every process."""
    token, given = settings.METRICS_TOKEN, request.headers.get("Authorization", "")
    if token and not constant_time_compare(given, f"Bearer {token}"):
        detail = "Send BAKEOFF_METRICS_TOKEN as a bearer token."
        return JsonResponse({"detail": detail}, status=401, headers={"WWW-Authenticate": "Bearer"})
    return HttpResponse(generate_latest(_gauges()), content_type=CONTENT_TYPE_LATEST)


def _gauges() -> CollectorRegistry:
    registry = CollectorRegistry()

    def gauge(name: str, description: str, *labels: str) -> Gauge:
        return Gauge(name, description, labels, namespace="bakeoff", registry=registry)

    counts = dict(Evaluation.objects.values_list("state").annotate(Count("pk")))
    by_state = gauge("evaluations", "Evaluations in each state.", "state")
    for state in Evaluation.State.values:
        by_state.labels(state).set(counts.get(state, 0))
    gauge("queue_depth", "Evaluations waiting for a worker.").set(
        counts.get(Evaluation.State.QUEUED, 0)
    )
    fresh = evaluations.unfinished().filter(is_rescore=False)
    oldest = fresh.aggregate(at=Min("created_at"))["at"]
    gauge("oldest_wait_seconds", "The age of the oldest upload that has no result yet.").set(
        (timezone.now() - oldest).total_seconds() if oldest else 0
    )
    alive = workers.alive().aggregate(count=Count("pk"), total=Sum("slots", default=0))
    gauge("workers", "Workers that are alive.").set(alive["count"])
    gauge("scoring_slots", "How many runs they can score at once.").set(alive["total"])
    gauge("program_workers", "Workers that run organizers' programs.").set(
        workers.with_sandbox().count()
    )
    gauge("lagging_boards", "Boards waiting to be ranked.").set(claims.lagging().count())
    gauge("waiting_mail", "Mails that have yet to go.").set(outbox.waiting().count())
    return registry
