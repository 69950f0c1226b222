"""Seeded random histories of a task, in which no act may have a hidden effect.

BAKEOFF_TEST_SEEDS=50 plays fifty times as many. `pytest -rP` shows how often each act was done.
"""

import os
from collections import Counter

import hypothesis
import pytest
from django.utils import timezone
from hypothesis.stateful import run_state_machine_as_test

from tests.domain.stateful.machine import Machine
from tests.domain.stateful.materials import SEGMENTATION, SUMMARIZATION
from tests.domain.stateful.reader import Reader
from tests.domain.stateful.stage import Stage

SEEDS = range(int(os.environ.get("BAKEOFF_TEST_SEEDS", 1)))
STEPS = 15


# More seeds find more than more histories would: after ten, Hypothesis mostly varies earlier ones.
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("material", "histories"),
    [(SEGMENTATION, 6), (SUMMARIZATION, 2)],
    ids=["segmentation", "summarization"],
)
def test_no_act_has_a_hidden_effect(db, slot, settings, monkeypatch, material, histories, seed):
    settings.SESSION_COOKIE_AGE = settings.UPLOADS_PER_MINUTE = 10**8
    stage = Stage(slot, material)
    monkeypatch.setattr(timezone, "now", lambda: stage.now)
    stage.build()
    reader, tally = Reader(stage), Counter()

    @hypothesis.seed(f"{material.kind} {seed}")
    def machine():
        return Machine(stage, reader, tally)

    limits = hypothesis.settings(
        max_examples=histories,
        stateful_step_count=STEPS,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate],  # Shrinking a history takes many minutes.
    )
    run_state_machine_as_test(machine, settings=limits)
    acts = sorted({act for act, _done in tally})
    for act in acts:
        print(f"{act}: {tally[act, True]} done, {tally[act, False]} not")
    assert sum(tally[act, True] for act in acts) > tally.total() / 4, "too few acts were done"
