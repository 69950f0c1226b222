"""The jobs that run an organizer's program, in a real sandbox."""

import pytest
from django.db.models.functions import Now

from bakeoff.domain import files, leases
from bakeoff.domain.evaluation import evaluations, halvings, program_runs, trials, workers
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.setup import corrections, subtasks
from bakeoff.domain.setup.bundles import importing
from bakeoff.domain.submissions import quotas
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden, Invalid
from bakeoff.jobs import programs as jobs
from bakeoff.jobs import work
from bakeoff.models import Halving, Program, Trial
from scoring import File
from scoring.programs.outcome import Outcome
from tests import programs
from tests.programs import answers, needs_sandbox, program

pytestmark = needs_sandbox

UNCUT = program(metadata=programs.COMMAND + "metrics: [{name: accuracy}]")
UNLISTED = program(metadata=programs.COMMAND)


def board(cast, **view):
    work.drain(cast.slot)
    return reading.leaderboard(cast.viewer(), cast.board(), **view)


def first_scores(cast):
    while job := jobs.urgent():
        job(cast.slot)


def test_scores_show_at_once_and_groups_follow_before_a_freeze(cast):
    programs.start(cast)
    cast.upload(cast.alice, answers(10))
    cast.upload(cast.bob, answers(50))
    first_scores(cast)
    rows = board(cast)["rows"]
    assert [(x["metrics"], x["rank"], x["interval"], x["group"]) for x in rows] == [
        ({"accuracy": 0.9}, 1, None, None),
        ({"accuracy": 0.5}, 2, None, None),
    ]
    with pytest.raises(Invalid, match="ntervals"):
        cast.freeze()
    cast.work()
    cast.freeze()
    document = board(cast)
    assert document["significance"] == "halves"
    assert [row["group"] for row in document["rows"]] == [1, 2]
    low, high = document["rows"][1]["interval"]
    assert 0.33 < low < 0.45 and 0.55 < high < 0.67


def test_with_no_items_there_is_no_interval_and_nothing_to_wait_for(cast):
    programs.start(cast, UNCUT)
    cast.submit(cast.alice, answers(10))
    document = board(cast)
    assert document["significance"] == "none" and not Halving.objects.exists()
    assert [document["rows"][0][x] for x in ("interval", "group", "rank_range")] == [None] * 3


def test_built_in_workers_leave_a_program_s_run_alone(cast):
    programs.start(cast, UNCUT)
    run = cast.upload(cast.alice, answers(10))
    work.drain(cast.slot)
    assert cast.fresh(run).evaluation.attempts == 0
    workers.beat("plain", 2, sandbox_problem="Install bubblewrap.")
    assert not workers.alive_for(run.evaluation)
    assert workers.sandbox_problem().endswith("Install bubblewrap.")
    workers.beat("sandboxed", 0, runs_programs=True)
    assert workers.alive_for(run.evaluation) and not workers.sandbox_problem()


def test_a_run_that_cannot_be_cut_keeps_its_rank_and_the_others_their_groups(cast):
    lenient = programs.ACCURACY.replace("len(gold) != len(run)", "False")
    programs.start(cast, program(lenient))
    teams.create(cast.viewer(cast.carol), name="Gamma")
    cast.upload(cast.alice, answers(5))
    odd = cast.upload(cast.carol, answers(30) + "one too many\n")
    cast.submit(cast.bob, answers(60))
    rows = board(cast)["rows"]
    assert [(x["rank"], x["group"]) for x in rows] == [(1, 1), (2, None), (3, 2)]
    assert "101" in Halving.objects.get(evaluation__submission=odd).doubts[0]


def test_categories_get_their_scores_and_the_large_ones_intervals(cast):
    names = "early\n" * 90 + "late\n" * 10
    programs.start(cast, data={"categories": "kinds.txt"}, files={"kinds.txt": names})
    cast.upload(cast.alice, answers(19))
    first_scores(cast)
    assert board(cast, category="early")["rows"][0]["metrics"] == {"accuracy": None}
    cast.work()
    (early,), (late,) = (board(cast, category=name)["rows"] for name in ("early", "late"))
    assert (early["metrics"], late["metrics"]) == ({"accuracy": 0.9}, {"accuracy": 0.0})
    assert early["interval"] and not late["interval"]


def test_a_failure_is_tried_once_and_only_the_first_five_are_free(cast):
    programs.start(cast, UNCUT, phase={"runs_total": 3})
    left = []
    for length in range(1, 8):
        run = cast.submit(cast.alice, "yes\n" * length)
        left.append(quotas.of(run.entry, run.received_at).total)
    assert left == [3, 3, 3, 3, 3, 2, 1]
    assert (run.state, run.evaluation.attempts) == ("failed", 1)
    assert run.evaluation.outcome.message == "Expected 100 lines."
    assert "first answer" not in run.evaluation.error
    elsewhere = [cast.submit(cast.alice, "no\n", "open"), cast.submit(cast.bob, "no\n")]
    assert [run.charged_to for run in elsewhere] == [None, None]


def test_a_first_run_settles_the_columns_even_with_another_under_way(cast):
    programs.start(cast, UNLISTED)
    assert cast.board().metric.name == "score"
    cast.submit(cast.alice, "yes\n")
    cast.upload(cast.alice, answers(20))
    cast.upload(cast.bob, answers(10))
    for job in [jobs.urgent(), jobs.urgent()]:
        job(cast.slot)
    document = board(cast)
    assert document["metric"] == cast.task.subtasks.get().ranking_metric == "accuracy"
    assert [row["metrics"] for row in document["rows"]] == [
        {"accuracy": 0.9, "right": 90},
        {"accuracy": 0.8, "right": 80},
    ]
    cast.correct(programs.GOLD)
    assert not corrections.pending(cast.task)


def test_a_run_after_the_freeze_can_be_the_first(cast):
    programs.start(cast, UNLISTED)
    cast.freeze()
    cast.submit(cast.alice, answers(20))
    (row,) = board(cast, runs="post-evaluation")["rows"]
    assert (row["rank"], row["metrics"]["accuracy"]) == (1, 0.8)


def test_teams_take_turns_one_run_at_a_time(cast):
    programs.start(cast, UNCUT)
    many = [cast.upload(cast.alice, answers(wrong)).current_id for wrong in (1, 2, 3)]
    late = cast.upload(cast.bob, answers(4)).current_id
    job = jobs.urgent()
    assert program_runs.next_up(is_rescore=False) == [late]
    job(cast.slot)
    assert program_runs.next_up(is_rescore=False) == [late, *many[1:]]


def test_halves_outlive_a_lost_worker_and_are_given_up_in_the_end(cast):
    programs.start(cast)
    cast.upload(cast.alice, answers(10))
    first_scores(cast)
    stale = jobs.patient()
    Halving.objects.update(held_until=Now())
    taken_over = halvings.claim(Halving.objects.get().pk)
    stale(cast.slot)
    assert Halving.objects.get().outcomes == [] and leases.held(taken_over).exists()
    Halving.objects.update(held_until=Now(), attempts=leases.ATTEMPTS)
    cast.work()
    assert Halving.objects.get().doubts == [evaluations.LOST]
    cast.freeze()
    assert board(cast)["rows"][0]["interval"] is None


def test_a_correction_switches_without_halves_and_drops_those_of_the_old_gold(cast):
    programs.start(cast)
    cast.upload(cast.alice, answers(10))
    first_scores(cast)
    old = Halving.objects.get()
    leases.claim(Halving.objects.all(), old.pk)
    cast.correct(answers(4))
    corrections.switch(cast.viewer())
    assert not halvings.unfinished()
    (row,) = board(cast)["rows"]
    assert row["metrics"] == {"accuracy": 0.94} and row["interval"]


def test_a_new_label_calls_the_program_on_nothing_again(cast):
    noisy = programs.ACCURACY + "import random; print('luck:', random.random())"
    programs.start(cast, program(noisy))
    run = cast.submit(cast.alice, answers(10))
    subtask = cast.task.subtasks.get()
    options = subtask.options | {
        "metrics": [{"name": "accuracy", "label": "Acc."}, {"name": "luck"}]
    }
    subtasks.set_scoring(
        cast.viewer(), subtask, options=options, metric="accuracy", significance="halves"
    )
    cast.work()
    corrections.switch(cast.viewer())
    before, after = run.evaluation, cast.fresh(run).evaluation
    assert cast.board().metric.label == "Acc." and after != before
    assert after.metrics == {"accuracy": 0.9, "luck": before.outcome.scores["luck"]}
    assert after.halving.outcomes == before.halving.outcomes and after.intervals["accuracy"]


def test_a_trial_finds_scores_and_doubts_and_waits_only_once(cast):
    programs.start(cast, program(metadata=programs.COMMAND + "items: lines"))
    own, version = Program.objects.get(), cast.board().test_set.version
    with pytest.raises(Forbidden):
        trials.start(cast.viewer(cast.alice), own, version, None, own.options)
    started = {trials.start(cast.viewer(), own, version, None, own.options) for _ in range(2)}
    cast.work()
    trial = Trial.objects.get(pk=started.pop().pk)
    assert not started and trial.has_worked
    assert trial.outcome.scores == {"accuracy": 1, "right": 100}
    assert "first answer" in trial.outcome.log
    assert [doubt.split()[0] for doubt in trial.doubts] == ["“right”"]
    assert not board(cast)["rows"]


def test_a_sample_gives_the_columns_but_the_gold_against_itself_does_not(cast):
    command = "command: cmp -s $gold $run && echo copied=1 || echo accuracy=0.5"
    programs.start(cast, program(metadata=command))
    own, version = Program.objects.get(), cast.board().test_set.version
    sample = files.store(File("sample.txt", answers(1).encode()))
    for run, metric in [(None, "score"), (sample, "accuracy")]:
        trial = trials.start(cast.viewer(), own, version, run, own.options)
        cast.work()
        assert Trial.objects.get(pk=trial.pk).has_worked and cast.board().metric.name == metric


def test_the_trial_that_an_import_starts_pins_only_the_packages(cast):
    bundle = programs.bundle(program(metadata=programs.COMMAND, requirements_txt="six"))
    task = importing.import_task(cast.organizer, bundle).task
    trial = trials.claim(Trial.objects.get().pk)
    trials.finish(trial, Outcome({"nonsense": -1.0}), ["six==1.16.0"])
    options = task.subtasks.get().options
    assert (options["packages"], options["metrics"]) == (["six==1.16.0"], [])


def test_a_missing_environment_is_the_organizers_to_hear_of_and_costs_no_quota(cast, monkeypatch):
    monkeypatch.setattr(leases, "PAUSE", 0 * leases.PAUSE)
    programs.start(cast, program(metadata=programs.METADATA + "environment: absent"))
    run = cast.submit(cast.alice, answers(10))
    assert (run.state, run.charged_to) == ("failed", None)
    assert run.evaluation.error == work.NOT_INSTALLABLE and "absent" in run.evaluation.trace
