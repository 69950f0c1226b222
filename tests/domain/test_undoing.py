"""Undoing an act restores what was there, and repeating one changes nothing."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import (
    checklist,
    corrections,
    downloads,
    parts,
    subtasks,
    tasks,
    test_sets,
)
from bakeoff.domain.setup.bundles import exporting, importing, sources
from bakeoff.domain.submissions import primaries, quotas, runs
from bakeoff.domain.teams import grants, teams
from bakeoff.errors import Conflict, Forbidden, Invalid
from bakeoff.models import Corpus, Entry
from scoring import File
from tests.api.calls import Caller, answer, refusal
from tests.web.tabs import Tab, signed_in, words
from tests.world import GOOD, PERFECT, POOR, variant

HOUR = timedelta(hours=1)
RECALL = {"options": {"max_words": 3}, "metric": "rouge1_recall", "significance": "bootstrap"}


@pytest.fixture
def picked(world):
    """Alpha has picked the worse of its two runs."""
    world.best, world.pick = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    primaries.choose(world.viewer(world.alice), world.pick)
    return world


@pytest.fixture
def summaries(cast):
    gold = {"gold.txt": "the cats were running home\n"}
    world = cast.start(kind="summarization", corpora=[{"slug": "news"}], files=gold)
    world.submit(world.alice, "the cats were\n")
    return world


def move(world, run, track):
    runs.move(world.viewer(), run, track=world.board(track).track)


def bar(world, *corpora):
    teams.decide(world.viewer(), world.alpha, status="approved", barred_from=corpora)


def test_a_reinstated_pick_is_primary_again_whatever_came_between(picked):
    other = picked.submit(picked.bob, GOOD)
    picked.close()
    runs.disqualify(picked.viewer(), picked.pick, reason="A doubt")
    move(picked, other, "open")
    assert picked.ranked() == [picked.best.pk]
    runs.reinstate(picked.viewer(), picked.pick)
    assert picked.ranked() == [picked.pick.pk]


def test_a_reinstated_default_is_primary_again_though_a_correction_changed_the_best(world):
    best, next_best = world.submit(world.alice, PERFECT), world.submit(world.alice, GOOD)
    world.close()
    runs.disqualify(world.viewer(), best, reason="A doubt")
    world.correct(GOOD)
    corrections.switch(world.viewer())
    assert world.ranked() == [next_best.pk]
    runs.reinstate(world.viewer(), best)
    assert world.ranked() == [best.pk]


@pytest.mark.parametrize("closed", [False, True])
def test_moving_a_run_and_back_keeps_the_pick(picked, closed):
    if closed:
        picked.close()
    move(picked, picked.pick, "open")
    assert (picked.ranked(), picked.ranked("open")) == ([picked.best.pk], [picked.pick.pk])
    move(picked, picked.pick, "closed")
    assert (picked.ranked(), picked.ranked("open")) == ([picked.pick.pk], [])
    assert picked.fresh(picked.pick).moved_from is None


def test_a_run_moved_before_the_deadline_and_back_after_it_is_the_best_again(world):
    best, _other = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    move(world, best, "open")
    world.close()
    move(world, best, "closed")
    assert world.ranked() == [best.pk]


@pytest.mark.parametrize("is_picked", [False, True])
@pytest.mark.parametrize("step", [1, -1])
def test_the_order_of_moves_does_not_decide_which_run_is_primary(picked, is_picked, step):
    if not is_picked:
        primaries.clear(picked.viewer(picked.alice), picked.pick)
    picked.close()
    for run in [picked.best, picked.pick][::step]:
        move(picked, run, "open")
    assert picked.ranked("open") == [picked.pick.pk if is_picked else picked.best.pk]


@pytest.fixture
def corrected(world):
    """`first` was the best at the deadline. A correction has since made `second` the best."""
    world.first, world.second = (world.submit(world.alice, text) for text in (PERFECT, GOOD))
    world.close()
    world.correct(GOOD)
    corrections.switch(world.viewer())
    assert world.ranked() == [world.first.pk]
    return world


def test_a_late_run_competes_with_the_primary_one_and_revives_no_other(corrected):
    for text, is_better in [(POOR, False), (GOOD + "\n", True)]:
        late = corrected.submit(corrected.organizer, text, for_team=corrected.alpha)
        assert corrected.ranked() == [late.pk if is_better else corrected.first.pk]
        runs.disqualify(corrected.viewer(), late, reason="Sent by mistake")
        assert corrected.ranked() == [corrected.first.pk]


def test_the_rule_applies_afresh_only_while_a_deadline_lies_ahead_again(corrected):
    viewer, closes, later = corrected.viewer(), corrected.phase.closes, timezone.now() + HOUR
    parts.save_phase(viewer, corrected.phase, closes=later)
    assert corrected.ranked() == [corrected.second.pk]
    parts.save_phase(viewer, corrected.phase, closes=closes)
    assert corrected.ranked() == [corrected.first.pk]
    made = grants.grant(viewer, corrected.alpha, [corrected.board()], until=later)
    assert corrected.ranked() == [corrected.second.pk]
    grants.take_back(viewer, corrected.alpha, made.pk)
    assert corrected.ranked() == [corrected.first.pk]


def test_lifting_a_bar_reinstates_the_runs_that_it_disqualified_and_no_others(picked):
    cheat, withdrawn = (picked.submit(picked.alice, variant(n)) for n in (1, 2))
    runs.disqualify(picked.viewer(), cheat, reason="Saw the gold")
    runs.withdraw(picked.viewer(picked.alice), withdrawn)
    bar(picked, picked.board().corpus)
    assert picked.ranked(runs="all") == []
    with pytest.raises(Invalid, match="Lift the bar"):
        runs.reinstate(picked.viewer(), picked.pick)
    runs.disqualify(picked.viewer(), picked.best, reason="Found out while barred")
    bar(picked)
    assert picked.ranked(runs="all") == picked.ranked() == [picked.pick.pk]
    assert picked.fresh(withdrawn).standing == "withdrawn"
    assert picked.fresh(cheat).reason == "Saw the gold"


def test_a_withdrawn_run_cannot_come_back_by_way_of_a_disqualification(picked):
    runs.withdraw(picked.viewer(picked.alice), picked.best)
    with pytest.raises(Invalid, match="withdrawn"):
        runs.disqualify(picked.viewer(), picked.best, reason="Too late")


@pytest.mark.parametrize("status", ["rejected", "waiting"])
def test_a_team_that_is_not_admitted_is_off_the_boards_until_it_is(picked, client, status):
    teams.decide(picked.viewer(), picked.alpha, status=status)
    assert picked.ranked() == picked.ranked(runs="all") == []
    assert client.get(picked.pick.get_absolute_url()).status_code == 404
    teams.decide(picked.viewer(), picked.alpha, status="approved")
    assert picked.ranked() == [picked.pick.pk]


def test_a_team_clears_its_pick_until_its_deadline(picked):
    page = picked.pick.get_absolute_url()
    Tab(signed_in(picked.alice), page, action="primary/clear/").send()
    assert picked.ranked() == [picked.best.pk]
    alice, route = Caller(picked.alice), f"submissions/{picked.pick.pk}/primary"
    answer(alice.post(route))
    answer(alice.send("DELETE", f"submissions/{picked.best.pk}/primary"))  # That is not the pick.
    assert picked.ranked() == [picked.pick.pk]
    picked.close()
    assert "deadline" in refusal(alice.send("DELETE", route), 403)


def test_an_organizer_sets_a_primary_run_and_takes_that_back(picked):
    picked.close()
    organizer, alice, run = signed_in(picked.organizer), signed_in(picked.alice), picked.best
    Tab(organizer, f"/tasks/cws/manage/runs/{run.pk}/primary/").send(reason="Asked by mail")
    assert picked.ranked() == [run.pk]
    assert "primary one. Reason: Asked by mail" in words(alice.get(run.get_absolute_url()))
    Tab(organizer, run.get_absolute_url(), action="take-back/").send()
    assert picked.ranked() == [picked.pick.pk]
    assert picked.logged()[-2:] == ["primary-set", "primary-unset"]


def test_only_an_organizer_overrules_an_organizers_choice_and_not_once_frozen(picked):
    route, organizer = f"submissions/{picked.best.pk}/appointment", Caller(picked.organizer)
    refusal(Caller(picked.alice).post(route, reason="Ours"), 403)
    assert answer(organizer.post(route, reason="Why"))["appointed_reason"] == "Why"
    for act, run in [(primaries.choose, picked.pick), (runs.withdraw, picked.best)]:
        with pytest.raises(Forbidden, match="An organizer has set"):
            act(picked.viewer(picked.alice), run)
    picked.freeze()
    assert "frozen" in refusal(organizer.send("DELETE", route), 403)


def test_discarding_a_scoring_change_leaves_all_of_it_undone(summaries):
    world, bundle = summaries, exporting.bundle(summaries.task)
    subtasks.set_scoring(world.viewer(), world.task.main, **RECALL)
    world.work()
    assert (world.board().metric.name, exporting.bundle(world.task)) == ("rouge2_f", bundle)
    review = words(signed_in(world.organizer).get("/tasks/cws/manage/correction/"))
    assert "→ ROUGE-1 R" in review and "max_words– → 3" in review
    corrections.discard(world.viewer())
    assert exporting.bundle(world.task) == bundle
    importing.import_task(world.organizer, sources.from_archive(bundle), slug="next")


def test_a_scoring_change_takes_effect_whole_at_the_switch(summaries):
    subtasks.set_scoring(summaries.viewer(), summaries.task.main, **RECALL)
    summaries.work()
    corrections.switch(summaries.viewer())
    task = summaries.task
    assert (task.main.options["max_words"], task.main.proposed_scoring) == (3, None)
    assert summaries.board().metric.name == task.main.ranking_metric == "rouge1_recall"


def test_going_back_to_the_present_options_ends_their_correction(summaries):
    subtasks.set_scoring(summaries.viewer(), summaries.task.main, **RECALL)
    subtasks.set_scoring(
        summaries.viewer(),
        summaries.task.main,
        options={},
        metric="rouge1_f",
        significance="bootstrap",
    )
    task = summaries.task
    assert not corrections.pending(task) and task.main.proposed_scoring is None
    assert task.main.ranking_metric == "rouge1_f"


def test_data_added_while_options_wait_goes_whichever_way_they_go(summaries):
    subtasks.set_scoring(summaries.viewer(), summaries.task.main, **RECALL)
    viewer, gold = summaries.viewer(), File("gold.txt", b"rain fell\n")
    corpus = parts.save_corpus(viewer, Corpus(), slug="more", name="More")
    added = test_sets.add_or_correct(viewer, summaries.phase, corpus, gold=gold, input=None)
    assert "max_words:none" in added.version.signature and "max_words:3" in added.pending.signature


def test_a_ranking_that_an_older_discard_left_forbidden_is_on_the_checklist(summaries):
    task = summaries.task
    task.subtasks.update(ranking_metric="rouge1_recall")
    assert any("max_words" in warning for warning in checklist.warnings(task))


def test_a_waiting_correction_is_in_no_download_and_no_export(world):
    def handed_out():
        viewer, board = world.viewer(), world.board()
        files = downloads.training(viewer, board.corpus), downloads.gold(viewer, board.test_set)
        return [*(file.data for file in files), exporting.bundle(viewer.task).data]

    world.submit(world.alice, GOOD)
    before, training = handed_out(), File("new.txt", "北京\n".encode())
    parts.save_corpus(world.viewer(), world.board().corpus, training=training)
    world.correct(GOOD)
    assert handed_out() == before
    corrections.switch(world.viewer())
    assert handed_out()[:2] == [training.data, GOOD.encode()]
    assert "Training data: train.txt → new.txt" in [each.note for each in world.task.events.all()]


def test_a_correction_drafted_over_data_that_has_since_changed_is_refused(world):
    world.submit(world.alice, GOOD)
    slow = corrections.redraft(corrections.unfrozen(world.task), training=File("t", b"x\n"))
    world.correct(POOR)
    with pytest.raises(Conflict):
        slow.require_current()


def test_each_grant_can_be_taken_back_by_itself(cast):
    soon = timezone.now() + HOUR
    world = cast.start({"runs_total": 1, "closes": soon})

    def allowed():
        entry = Entry.objects.get()
        return quotas.of(entry, soon).left, entry.deadline

    first = grants.grant(
        world.viewer(), world.alpha, [world.board()], extra_runs=2, until=soon + HOUR
    )
    grants.grant(world.viewer(), world.alpha, [world.board()], extra_runs=5, until=soon + 2 * HOUR)
    assert allowed() == (8, soon + 2 * HOUR)
    grants.take_back(world.viewer(), world.alpha, first.pk + 1)
    assert allowed() == (3, soon + HOUR)
    tab = Tab(signed_in(world.organizer), world.alpha.get_absolute_url(), action="take-back/")
    tab.send(), tab.send()
    assert allowed() == (1, soon)
    assert world.logged()[-3:] == ["granted", "grant-taken-back", "grant-taken-back"]


@pytest.mark.parametrize(
    ("phase", "asked", "reason"),
    [
        ({}, {"extra_runs": 1}, "no quota"),
        ({}, {"until": HOUR}, "no deadline"),
        ({"closes": 2 * HOUR}, {"until": HOUR}, "after the phase's own deadline"),
        ({"closes": -2 * HOUR}, {"until": -HOUR}, "lies ahead"),
        ({"closes": -HOUR, "runs_total": 1}, {"extra_runs": 1}, "deadline has passed"),
    ],
)
def test_a_grant_that_would_do_nothing_is_refused_and_not_logged(cast, phase, asked, reason):
    def timed(values):
        now = timezone.now()
        return {k: now + v if isinstance(v, timedelta) else v for k, v in values.items()}

    world = cast.start(timed(phase))
    with pytest.raises(Invalid, match=reason):
        grants.grant(world.viewer(), world.alpha, [world.board()], **timed(asked))
    assert "granted" not in world.logged()


def test_an_act_that_changes_nothing_is_not_logged(picked):
    viewer, run, logged = picked.viewer(), picked.pick, len(picked.logged())
    for act in (
        lambda: runs.disqualify(viewer, run, reason="A doubt"),
        lambda: runs.reinstate(viewer, run),
        lambda: primaries.appoint(viewer, run, reason="Asked"),
        lambda: primaries.unappoint(viewer, run),
        lambda: teams.decide(viewer, picked.beta, status="rejected"),
        lambda: teams.edit(viewer, picked.beta, name="Renamed"),
        lambda: release.release(viewer, picked.phase, anonymous=True),
        lambda: parts.save_phase(viewer, picked.phase, runs_total=3),
        lambda: tasks.edit(viewer, title="Renamed"),
        lambda: subtasks.set_scoring(
            viewer, viewer.task.main, options={}, metric="recall", significance="bootstrap"
        ),
        lambda: picked.correct(GOOD),
    ):
        act(), act()
        logged += 1
        assert len(picked.logged()) == logged
