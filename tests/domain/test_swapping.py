"""A freeze and a switch rank before they take the lock, and so can be overtaken."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from bakeoff.domain.evaluation import evaluations, vectors
from bakeoff.domain.leaderboards import computing, reading, swapping
from bakeoff.domain.setup import corrections, parts, subtasks, tasks
from bakeoff.domain.submissions import primaries, runs
from bakeoff.domain.teams import grants, teams
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Entry, Evaluation, Track, Version
from tests.world import GOOD, PERFECT, POOR, variant


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile(*acts)` has one of them done each time an act is about to take the lock."""
    waiting, acting = [], swapping.acting

    def overtaken(viewer):
        if waiting:
            waiting.pop(0)()
        return acting(viewer)

    monkeypatch.setattr(swapping, "acting", overtaken)
    yield lambda *acts: waiting.extend(acts)
    assert not waiting


@pytest.fixture
def computed(world, monkeypatch):
    """For each ranking that is made from now on, whether a transaction was open."""
    found, depth, compute = [], len(connection.atomic_blocks), computing.compute

    def noting(*args):
        found.append(len(connection.atomic_blocks) > depth)
        return compute(*args)

    monkeypatch.setattr(computing, "compute", noting)
    return found


@pytest.fixture(params=["freeze", "switch"])
def act(request, world):
    """The act, on a board where Alpha leads Beta under either version."""
    world.first = world.submit(world.alice, variant(10))
    world.second = world.submit(world.bob, POOR)
    if request.param == "freeze":
        return world.freeze
    world.correct(variant(1))
    return lambda: corrections.switch(world.viewer())


def shown(world, column="id", track="closed"):
    """The board as the act left it, with no worker's help."""
    board = reading.leaderboard(world.viewer(), world.board(track))
    assert not board["updating"]
    return [row[column] for row in board["rows"] if row["role"] == "run"]


def times_done(world):
    return sum(action in ("froze", "switched") for action in world.logged())


def test_nothing_is_ranked_under_the_lock(world, act, meanwhile, computed):
    meanwhile(lambda: runs.disqualify(world.viewer(), world.first, reason="Late"))
    computed.clear()
    act()
    assert computed and not any(computed)
    assert shown(world) == [world.second.pk]


def test_a_run_that_is_scored_meanwhile_is_included(world, act, meanwhile):
    late = []
    meanwhile(lambda: late.append(world.submit(world.bob, PERFECT).pk))
    act()
    assert shown(world) == [*late, world.first.pk]
    assert set(primaries.of_board(world.board()).values()) == {*late, world.first.pk}


def test_a_run_that_waits_to_be_scored_refuses_the_act(world, act, meanwhile):
    meanwhile(lambda: world.upload(world.bob, PERFECT))
    with pytest.raises(Invalid, match="still being scored"):
        act()
    assert times_done(world) == 0


def test_a_new_metric_meanwhile_holds(world, act, meanwhile):
    scoring = {"options": {}, "metric": "recall", "significance": "bootstrap"}
    meanwhile(lambda: subtasks.set_scoring(world.viewer(), world.task.main, **scoring))
    act()
    board = reading.leaderboard(world.viewer(), world.board())
    assert (board["metric"], world.board().metric.name) == ("recall", "recall")


def test_a_new_name_meanwhile_holds(world, act, meanwhile):
    meanwhile(lambda: parts.save_part(world.viewer(), world.board().track, name="Strict"))
    act()
    assert world.board().terms["track"] == "Strict"


def test_a_team_cannot_hold_up_the_act_for_ever(world, act, meanwhile):
    names = [f"Alpha {number}" for number in range(swapping.TRIES)]
    meanwhile(*(lambda n=n: teams.edit(world.viewer(), world.alpha, name=n) for n in names))
    act()
    assert shown(world, "team") == [names[-1], "Beta"]


def test_of_two_organizers_at_once_one_acts(world, act, meanwhile):
    meanwhile(act)
    with pytest.raises((Forbidden, Invalid), match=r"frozen|No correction is waiting"):
        act()
    assert times_done(world) == 1


def test_an_organizer_who_is_removed_meanwhile_does_not_act(world, act, meanwhile):
    tasks.add_organizer(world.viewer(), world.carol)
    meanwhile(lambda: tasks.remove_organizer(world.viewer(world.carol), world.organizer.pk))
    with pytest.raises(Forbidden):
        act()
    assert times_done(world) == 0


def test_a_workers_earlier_ranking_does_not_replace_the_acts(world, act, monkeypatch):
    teams.edit(world.viewer(), world.alpha, name="Before")
    locked = computing.locked

    def overtaken(task_id):
        teams.edit(world.viewer(), world.alpha, name="After")
        act()
        return locked(task_id)

    monkeypatch.setattr(computing, "locked", overtaken)
    computing.rank(world.board().pk)
    assert shown(world, "team") == ["After", "Beta"]


def test_a_freeze_ranks_only_the_boards_that_lag(world, computed):
    sent = [world.submit(world.alice, GOOD, track) for track in ("closed", "open")]
    teams.edit(world.viewer(), world.alpha, name="Before")
    computing.rank(world.board().pk)
    computed.clear()
    world.freeze()
    assert len(computed) == 1
    assert shown(world, "team") == shown(world, "team", "open") == ["Before"]
    assert set(Entry.objects.values_list("official", flat=True)) == {run.pk for run in sent}


def test_a_freeze_takes_in_a_change_of_pick_on_another_track(world):
    best, picked, stays = (world.submit(world.alice, text) for text in (PERFECT, GOOD, POOR))
    primaries.choose(world.viewer(world.alice), picked)
    for run in (best, picked):
        runs.move(world.viewer(), run, track=world.board("open").track)
    assert world.ranked("open") == [picked.pk]
    primaries.choose(world.viewer(world.alice), stays)
    world.freeze()
    assert shown(world, track="open") == [best.pk]


def test_a_freeze_takes_in_a_pick_that_went_with_its_track(world):
    other = parts.save_part(world.viewer(), Track(), slug="other", name="Other", kind="closed")
    best, picked = (world.submit(world.alice, text) for text in (PERFECT, GOOD))
    runs.move(world.viewer(), picked, track=other)
    primaries.choose(world.viewer(world.alice), picked)
    for run in (best, picked):
        runs.move(world.viewer(), run, track=world.board("open").track)
    assert world.ranked("open") == [picked.pk]
    parts.delete(world.viewer(), other)
    assert list(primaries.of_board(world.board("open")).values()) == [best.pk]
    world.freeze()
    assert shown(world, track="open") == [best.pk]


def test_after_an_upgrade_a_freeze_trusts_no_earlier_ranking(world):
    first, second = (world.submit(world.alice, text) for text in (PERFECT, GOOD))
    Entry.objects.update(chosen=second)  # As if the rules on primary runs had changed.
    assert shown(world) == [first.pk]
    import_module("bakeoff.migrations.0009_rank_again").rank_again(apps, None)
    world.freeze()
    assert shown(world) == [second.pk]


def test_no_switch_is_ranked_while_the_metrics_direction_is_unknown(world, monkeypatch):
    world.submit(world.alice, GOOD)
    world.correct(GOOD)
    for version in Version.objects.all():  # As an upgrade without the plug-in leaves them.
        version.definitions["title"] = ""
        version.save()
    with monkeypatch.context() as patch:
        patch.setattr("bakeoff.models.testset.installed_kind", lambda name: None)
        with pytest.raises(Invalid, match="scorer is installed"):
            corrections.switch(world.viewer())
    corrections.switch(world.viewer())
    assert times_done(world) == 1


def test_a_form_outlasts_a_second_try_and_then_takes_effect_once(world, meanwhile):
    world.submit(world.alice, GOOD)
    meanwhile(lambda: world.submit(world.bob, POOR))
    client, address = Client(), reverse("freeze", args=[world.slug, "test"])
    client.force_login(world.organizer)
    first, second = (client.post(address, {"once": "click"}, follow=True) for _ in range(2))
    assert "results are frozen" in first.text and "sent twice" in second.text
    assert len(shown(world)) == 2 and times_done(world) == 1


def test_a_rescoring_that_is_retried_meanwhile_is_included(world, meanwhile):
    run = world.submit(world.alice, GOOD)
    world.correct(GOOD)
    failed = run.evaluations.latest("pk")
    failed.vectors.all().delete()
    Evaluation.objects.filter(pk=failed.pk).update(state=Evaluation.State.FAILED)
    meanwhile(lambda: (evaluations.retry(world.viewer(), failed.pk), world.work()))
    corrections.switch(world.viewer())
    assert shown(world) == [run.pk]


@pytest.mark.parametrize("gold", [GOOD, POOR], ids=["the same", "another"])
def test_a_correction_that_is_replaced_meanwhile_is_ranked_afresh(world, meanwhile, gold):
    sent = {GOOD: world.submit(world.alice, GOOD).pk, POOR: world.submit(world.bob, POOR).pk}
    world.correct(GOOD)
    meanwhile(lambda: (corrections.discard(world.viewer()), world.correct(gold)))
    corrections.switch(world.viewer())
    assert shown(world)[0] == sent[gold]
    assert shown(world, "metrics")[0]["f"] == 1


def test_a_correction_that_is_discarded_while_it_is_ranked_is_refused(world, monkeypatch):
    world.submit(world.alice, GOOD)
    world.correct(GOOD)
    replicates = vectors.replicates

    def overtaken(*args):
        monkeypatch.undo()
        corrections.discard(world.viewer())
        return replicates(*args)

    subtasks.set_scoring(
        world.viewer(), world.task.main, options={}, metric="f", significance="bootstrap"
    )
    monkeypatch.setattr(vectors, "replicates", overtaken)
    with pytest.raises(Invalid, match="No correction is waiting"):
        corrections.switch(world.viewer())


@pytest.mark.parametrize("extended", [False, True], ids=["the phase's", "an extension"])
def test_a_deadline_that_passes_meanwhile_keeps_the_primary_run(
    world, meanwhile, monkeypatch, extended
):
    best = world.submit(world.alice, PERFECT)
    world.submit(world.alice, GOOD)
    deadline = timezone.now() + timedelta(hours=1)
    if extended:
        world.close()
        grants.grant(world.viewer(), world.alpha, [world.board()], until=deadline)
    else:
        parts.save_phase(world.viewer(), world.phase, closes=deadline)
    world.correct(GOOD)
    meanwhile(lambda: monkeypatch.setattr(timezone, "now", lambda: deadline + timedelta(hours=1)))
    corrections.switch(world.viewer())
    assert shown(world) == [best.pk]
    assert Entry.objects.get().is_settled
