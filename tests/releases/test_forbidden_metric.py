"""The upgrade from 1.0.0 leaves no task ranked by a metric that its options forbid."""

from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from bakeoff.domain.setup import subtasks
from bakeoff.models import Event

migration = import_module("bakeoff.migrations.0005_official_results_data")


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("logged", "metric"), [("", "rouge2_f"), ("rougeL_f", "rougeL_f")])
def test_a_metric_that_needs_the_waiting_options_waits_with_them(cast, logged, metric):
    world = cast.start(
        kind="summarization", corpora=[{"slug": "news"}], files={"gold.txt": "a b\n"}
    )
    world.submit(world.alice, "a c\n")
    Event.objects.create(task=world.task, action="edited", note=f"{logged}; bootstrap; {{}}")
    asked = {"options": {"max_words": 3}, "metric": "rouge1_recall", "significance": "bootstrap"}
    subtasks.set_scoring(world.viewer(), world.task.main, **asked)
    proposed = world.task.main.proposed_scoring
    executor = MigrationExecutor(connection)
    newest = executor.loader.graph.leaf_nodes()
    apps = executor.migrate([("bakeoff", "0009_rank_again")]).apps
    try:
        # As 1.0.0 stored it.
        apps.get_model("bakeoff", "Task").objects.update(**proposed, proposed_scoring=None)
        migration.hold_back_proposals(apps, None)
    finally:
        MigrationExecutor(connection).migrate(newest)

    assert (world.task.main.ranking_metric, world.task.main.options["max_words"]) == (metric, None)
    assert world.task.main.proposed_scoring == proposed
