"""The jobs that run an organizer's program, in a real sandbox."""

import pytest
from django.db.models.functions import Now

from bakeoff.domain import leases
from bakeoff.domain.evaluation import evaluations, halvings, program_runs, trials, workers
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import corrections
from bakeoff.domain.submissions import quotas
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden, Invalid
from bakeoff.jobs import programs as jobs
from bakeoff.jobs import work
from bakeoff.models import Halving, Program, Trial
from tests import programs
from tests.programs import answers, needs_sandbox, program

pytestmark = needs_sandbox

UNCUT = program(metadata=programs.COMMAND + "metrics: [{name: accuracy}]")
UNLISTED = program(metadata=programs.COMMAND)


def board(world, **view):
    work.drain(world.slot)
    return reading.leaderboard(world.viewer(), world.board(), **view)


def first_scores(world):
    while job := jobs.urgent():
        job(world.slot)


def test_scores_show_at_once_and_groups_follow_before_a_freeze(world):
    programs.start(world)
    world.upload(world.alice, answers(10))
    world.upload(world.bob, answers(50))
    first_scores(world)
    rows = board(world)["rows"]
    assert [(x["metrics"], x["rank"], x["interval"], x["group"]) for x in rows] == [
        ({"accuracy": 0.9}, 1, None, None),
        ({"accuracy": 0.5}, 2, None, None),
    ]
    with pytest.raises(Invalid, match="ntervals"):
        world.freeze()
    world.work()
    world.freeze()
    document = board(world)
    assert document["significance"] == "halves"
    assert [row["group"] for row in document["rows"]] == [1, 2]
    low, high = document["rows"][1]["interval"]
    assert 0.33 < low < 0.45 and 0.55 < high < 0.67


def test_with_no_items_there_is_no_interval_and_nothing_to_wait_for(world):
    programs.start(world, UNCUT)
    world.submit(world.alice, answers(10))
    document = board(world)
    assert document["significance"] == "none" and not Halving.objects.exists()
    assert [document["rows"][0][x] for x in ("interval", "group", "rank_range")] == [None] * 3


def test_built_in_workers_leave_a_program_s_run_alone(world):
    programs.start(world, UNCUT)
    run = world.upload(world.alice, answers(10))
    work.drain(world.slot)
    assert world.fresh(run).evaluation.attempts == 0
    workers.beat("plain", 2, sandbox_problem="Install bubblewrap.")
    assert not workers.alive_for(run.evaluation)
    assert workers.sandbox_problem().endswith("Install bubblewrap.")
    workers.beat("sandboxed", 0, runs_programs=True)
    assert workers.alive_for(run.evaluation) and not workers.sandbox_problem()


def test_a_run_that_cannot_be_cut_keeps_its_rank_and_the_others_their_groups(world):
    lenient = programs.ACCURACY.replace("len(gold) != len(run)", "False")
    programs.start(world, program(lenient))
    teams.create(world.viewer(world.carol), name="Gamma")
    world.upload(world.alice, answers(5))
    odd = world.upload(world.carol, answers(30) + "one too many\n")
    world.submit(world.bob, answers(60))
    rows = board(world)["rows"]
    assert [(x["rank"], x["group"]) for x in rows] == [(1, 1), (2, None), (3, 2)]
    assert "101" in Halving.objects.get(evaluation__submission=odd).doubts[0]


def test_categories_get_their_scores_and_the_large_ones_intervals(world):
    names = "early\n" * 90 + "late\n" * 10
    programs.start(world, data={"categories": "kinds.txt"}, files={"kinds.txt": names})
    world.upload(world.alice, answers(19))
    first_scores(world)
    assert board(world, category="early")["rows"][0]["metrics"] == {"accuracy": None}
    world.work()
    (early,), (late,) = (board(world, category=name)["rows"] for name in ("early", "late"))
    assert (early["metrics"], late["metrics"]) == ({"accuracy": 0.9}, {"accuracy": 0.0})
    assert early["interval"] and not late["interval"]


def test_a_failure_is_tried_once_and_only_the_first_five_are_free(world):
    programs.start(world, UNCUT, phase={"runs_total": 3})
    left = []
    for length in range(1, 8):
        run = world.submit(world.alice, "yes\n" * length)
        left.append(quotas.of(run.entry, run.received_at).total)
    assert left == [3, 3, 3, 3, 3, 2, 1]
    assert (run.state, run.evaluation.attempts) == ("failed", 1)
    assert run.evaluation.outcome.message == "Expected 100 lines."
    assert "first answer" not in run.evaluation.error
    elsewhere = [world.submit(world.alice, "no\n", "open"), world.submit(world.bob, "no\n")]
    assert [run.charged_to for run in elsewhere] == [None, None]


def test_a_first_run_settles_the_columns_even_with_another_under_way(world):
    programs.start(world, UNLISTED)
    assert world.board().metric.name == "score"
    world.submit(world.alice, "yes\n")
    world.upload(world.alice, answers(20))
    world.upload(world.bob, answers(10))
    for job in [jobs.urgent(), jobs.urgent()]:
        job(world.slot)
    document = board(world)
    assert document["metric"] == world.task.subtasks.get().ranking_metric == "accuracy"
    assert [row["metrics"] for row in document["rows"]] == [
        {"accuracy": 0.9, "right": 90},
        {"accuracy": 0.8, "right": 80},
    ]
    world.correct(programs.GOLD)
    assert not corrections.pending(world.task)


def test_a_run_after_the_freeze_can_be_the_first(world):
    programs.start(world, UNLISTED)
    world.freeze()
    world.submit(world.alice, answers(20))
    (row,) = board(world, runs="post-evaluation")["rows"]
    assert (row["rank"], row["metrics"]["accuracy"]) == (1, 0.8)


def test_teams_take_turns_one_run_at_a_time(world):
    programs.start(world, UNCUT)
    many = [world.upload(world.alice, answers(wrong)).current_id for wrong in (1, 2, 3)]
    late = world.upload(world.bob, answers(4)).current_id
    job = jobs.urgent()
    assert program_runs.next_up(is_rescore=False) == [late]
    job(world.slot)
    assert program_runs.next_up(is_rescore=False) == [late, *many[1:]]


def test_halves_outlive_a_lost_worker_and_are_given_up_in_the_end(world):
    programs.start(world)
    world.upload(world.alice, answers(10))
    first_scores(world)
    stale = jobs.patient()
    Halving.objects.update(held_until=Now())
    taken_over = halvings.claim(Halving.objects.get().pk)
    stale(world.slot)
    assert Halving.objects.get().outcomes == [] and leases.held(taken_over).exists()
    Halving.objects.update(held_until=Now(), attempts=leases.ATTEMPTS)
    world.work()
    assert Halving.objects.get().doubts == [evaluations.LOST]
    world.freeze()
    assert board(world)["rows"][0]["interval"] is None


def test_a_correction_switches_without_halves_and_drops_those_of_the_old_gold(world):
    programs.start(world)
    world.upload(world.alice, answers(10))
    first_scores(world)
    old = Halving.objects.get()
    leases.claim(Halving.objects.all(), old.pk)
    world.correct(answers(4))
    corrections.switch(world.viewer())
    assert not halvings.unfinished()
    (row,) = board(world)["rows"]
    assert row["metrics"] == {"accuracy": 0.94} and row["interval"]


def test_a_trial_finds_scores_and_doubts_and_waits_only_once(world):
    programs.start(world, program(metadata=programs.COMMAND + "items: lines"))
    own, version = Program.objects.get(), world.board().test_set.version
    with pytest.raises(Forbidden):
        trials.start(world.viewer(world.alice), own, version, None, own.options)
    started = {trials.start(world.viewer(), own, version, None, own.options) for _ in range(2)}
    world.work()
    trial = Trial.objects.get(pk=started.pop().pk)
    assert not started and trial.has_worked
    assert trial.outcome.scores == {"accuracy": 1, "right": 100}
    assert "first answer" in trial.outcome.log
    assert [doubt.split()[0] for doubt in trial.doubts] == ["“right”"]
    assert world.board().metric.name == "accuracy" and not board(world)["rows"]


def test_a_missing_environment_is_the_organizers_to_hear_of_and_costs_no_quota(world, monkeypatch):
    monkeypatch.setattr(leases, "PAUSE", 0 * leases.PAUSE)
    programs.start(world, program(metadata=programs.METADATA + "environment: absent"))
    run = world.submit(world.alice, answers(10))
    assert (run.state, run.charged_to) == ("failed", None)
    assert run.evaluation.error == work.NOT_INSTALLABLE and "absent" in run.evaluation.trace
