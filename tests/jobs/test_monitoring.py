from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from bakeoff.domain.evaluation import workers
from bakeoff.domain.leaderboards import upkeep
from bakeoff.models import Evaluation
from tests.world import GOOD, POOR


def test_health_reports_a_missing_worker_without_failing(db, client):
    before = client.get("/healthz")
    workers.beat("one", 2)

    assert (before.status_code, before.json()) == (
        200,
        {"database": True, "worker": False, "disk": True},
    )
    assert client.get("/healthz").json()["worker"] is True


def test_metrics_describe_the_queue_and_nothing_else(world, client):
    world.submit(world.alice, GOOD)
    world.upload(world.bob, POOR)
    Evaluation.objects.update(created_at=timezone.now() - timedelta(hours=1))
    upkeep.rank_again(pk=world.board().pk)
    workers.beat("one", 3)

    families = text_string_to_metric_families(client.get("/metrics").text)

    assert {(s.name, *s.labels.values()): s.value for f in families for s in f.samples} == {
        ("bakeoff_evaluations", "queued"): 1,
        ("bakeoff_evaluations", "scoring"): 0,
        ("bakeoff_evaluations", "scored"): 3,
        ("bakeoff_evaluations", "failed"): 0,
        ("bakeoff_queue_depth",): 1,
        ("bakeoff_oldest_wait_seconds",): pytest.approx(3600, abs=60),
        ("bakeoff_workers",): 1,
        ("bakeoff_scoring_slots",): 3,
        ("bakeoff_program_workers",): 0,
        ("bakeoff_lagging_boards",): 1,
        ("bakeoff_waiting_mail",): 0,
    }


@pytest.mark.parametrize(
    ("header", "status"), [("", 401), ("Bearer wrong", 401), ("Bearer é", 401), ("Bearer t", 200)]
)
def test_metrics_need_the_token_when_one_is_set(db, client, settings, header, status):
    settings.METRICS_TOKEN = "t"

    assert client.get("/metrics", headers={"Authorization": header}).status_code == status
