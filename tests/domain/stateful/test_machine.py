"""Seeded random histories of a task, in which no act may have a hidden effect.

BAKEOFF_TEST_SEEDS=50 plays fifty times as many. `pytest -rP` shows how often each act was done.
"""

import os
from collections import Counter
from contextlib import closing
from functools import partial

import hypothesis
import pytest
from django.utils import timezone
from hypothesis.stateful import run_state_machine_as_test

from tests.domain.stateful import undoings
from tests.domain.stateful.machine import Machine
from tests.domain.stateful.materials import SEGMENTATION, SUMMARIZATION
from tests.domain.stateful.reader import Reader
from tests.domain.stateful.stage import Stage

SEEDS = range(int(os.environ.get("BAKEOFF_TEST_SEEDS", 1)))
STEPS = 15


@pytest.fixture
def build(db, slot, settings, monkeypatch):
    settings.SESSION_COOKIE_AGE = settings.UPLOADS_PER_MINUTE = 10**8

    def stage_for(material):
        stage = Stage(slot, material)
        monkeypatch.setattr(timezone, "now", lambda: stage.now)
        stage.build()
        return stage

    return stage_for


def test_a_history_under_an_imported_ranking(build):
    """Random ones seldom stay under it for long."""
    stage = build(SEGMENTATION)
    machine, runs = Machine(stage, Reader(stage), Counter()), stage.first_runs
    history = [
        partial(machine.rate, "test", 0.5, per_item=True),
        partial(machine.disqualify, runs[3]),
        partial(machine.reinstate, runs[3]),
        partial(machine.do_and_undo, [(undoings.rate, runs[5]), (undoings.move, runs[4])]),
        partial(machine.do_and_undo, [(undoings.write_letter, runs[0])]),
        partial(machine.do_and_undo, [(undoings.ask_and_answer, runs[0])]),
        partial(machine.do_and_undo, [(undoings.turn_away_in_bulk, runs[0])]),
        partial(machine.do_and_undo, [(undoings.add_image, runs[0])]),
        partial(machine.do_and_undo, [(undoings.load_runs, runs[0])]),
        partial(machine.correct, "test", of_gold=True, size=3),
        partial(machine.rate, "test", -4, per_item=True),
        machine.switch,
        partial(machine.freeze, "test"),
        partial(machine.upload, ("bob", "test", "closed"), 6),
    ]
    with closing(machine.transaction):
        for act in history:
            act()
            machine.frozen_results_are_unchanged()
            machine.stored_rankings_are_those_from_scratch()
            machine.every_page_gives_the_boards_verdict()
    assert all(done for _act, done in machine.tally)


# More seeds find more than more histories would: after ten, Hypothesis mostly varies earlier ones.
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("material", "histories"),
    [(SEGMENTATION, 6), (SUMMARIZATION, 2)],
    ids=["segmentation", "summarization"],
)
def test_no_act_has_a_hidden_effect(build, material, histories, seed):
    stage = build(material)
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
