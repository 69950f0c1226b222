"""The upgrade from 1.0.0 leaves no task ranked by a metric that its options forbid."""

from importlib import import_module

import pytest
from django.apps import apps

from bakeoff.domain.setup import tasks
from bakeoff.models import Event, Task

migration = import_module("bakeoff.migrations.0005_official_results_data")


@pytest.mark.parametrize(("logged", "metric"), [("", "rouge2_f"), ("rougeL_f", "rougeL_f")])
def test_a_metric_that_needs_the_waiting_options_waits_with_them(cast, logged, metric):
    world = cast.start(
        kind="summarization", corpora=[{"slug": "news"}], files={"gold.txt": "a b\n"}
    )
    world.submit(world.alice, "a c\n")
    Event.objects.create(task=world.task, action="edited", note=f"{logged}; bootstrap; {{}}")
    asked = {"options": {"max_words": 3}, "metric": "rouge1_recall", "significance": "bootstrap"}
    tasks.set_scoring(world.viewer(), **asked)
    proposed = world.task.proposed_scoring
    Task.objects.update(**proposed, proposed_scoring=None)  # As 1.0.0 stored it.

    migration.hold_back_proposals(apps, None)

    assert (world.task.ranking_metric, world.task.options["max_words"]) == (metric, None)
    assert world.task.proposed_scoring == proposed
