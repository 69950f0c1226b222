import pytest

from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import corrections, parts, subtasks, test_sets
from bakeoff.domain.submissions import primaries, runs
from bakeoff.errors import Forbidden, Invalid
from scoring import File, InputError
from tests.world import GOLD, GOOD, PERFECT, POOR


def correct(world, gold):
    board = world.board()
    file = File("gold.txt", gold.encode())
    test_sets.add_or_correct(world.viewer(), board.phase, board.corpus, gold=file, input=None)


def switch(world):
    world.work()
    corrections.switch(world.viewer())


def board(world, track="closed"):
    return reading.leaderboard(world.viewer(), world.board(track))


def standing(world, track="closed"):
    return [row["id"] for row in board(world, track)["rows"] if row["role"] == "run"]


def test_a_correction_shows_only_when_the_organizer_switches(world):
    first, second = world.submit(world.alice, PERFECT), world.submit(world.bob, GOOD)
    before = board(world)
    correct(world, GOOD)
    assert corrections.progress(corrections.pending(world.task)).finished == 0
    with pytest.raises(Invalid, match="still being scored"):
        corrections.switch(world.viewer())
    world.work()
    assert board(world) == before
    shifts = corrections.shifts(world.viewer(), world.board())
    moves = [(s.row["team"], s.before["rank"], s.after["rank"]) for s in shifts if s.moves]
    assert moves == [("Beta", 2, 1), ("Alpha", 1, 2)]

    corrections.switch(world.viewer())
    assert standing(world) == [second.pk, first.pk]
    assert board(world)["signature"] == board(world, "open")["signature"] != before["signature"]
    assert world.fresh(second).evaluation.metrics["f"] == 1
    assert second.evaluations.count() == 2


def test_a_run_sent_during_a_correction_is_scored_on_both_versions(world):
    world.submit(world.alice, POOR)
    correct(world, GOOD)
    late = world.submit(world.bob, GOOD)
    assert late.evaluation.metrics["f"] < 1
    switch(world)
    assert world.fresh(late).evaluation.metrics["f"] == 1


def test_with_no_runs_a_correction_takes_effect_at_once(world):
    correct(world, GOOD)
    assert (world.board().test_set.version.number, world.board().test_set.pending) == (2, None)


def test_the_same_gold_in_another_form_is_no_correction(world):
    world.submit(world.alice, GOOD)
    correct(world, GOLD.replace("\n", "\r\n").replace(" ", "\t"))
    assert not corrections.pending(world.task)


def test_discarding_restores_the_training_data(world):
    world.submit(world.alice, GOOD)
    corpus = world.board().corpus
    before = corpus.training
    parts.save_corpus(world.viewer(), corpus, training=File("new.txt", "北京\n".encode()))
    assert corrections.pending(world.task)
    corrections.discard(world.viewer())
    assert (world.board().corpus.training, world.board().test_set.pending) == (before, None)


def test_frozen_data_cannot_be_corrected_and_a_correction_cannot_be_frozen(world):
    world.submit(world.alice, GOOD)
    correct(world, GOOD)
    with pytest.raises(Invalid, match="correction is waiting"):
        release.freeze(world.viewer(), world.phase)
    switch(world)
    release.freeze(world.viewer(), world.phase)
    with pytest.raises(Forbidden, match="frozen"):
        correct(world, POOR)


def test_new_options_rescore_every_run(cast):
    world = cast.start(
        kind="summarization",
        corpora=[{"slug": "news"}],
        files={"gold.txt": "the cats were running\n"},
    )
    run = world.submit(world.alice, "the cat were runs\n")
    scoring = {"metric": "rouge1_f", "significance": "bootstrap"}
    subtasks.set_scoring(world.viewer(), world.task.main, options={"stem": True}, **scoring)
    assert run.evaluation.metrics["rouge1_f"] == 0.5
    switch(world)
    assert world.fresh(run).evaluation.metrics["rouge1_f"] == 1
    with pytest.raises(InputError, match="max_words"):
        subtasks.set_scoring(
            world.viewer(), world.task.main, options={}, **scoring | {"metric": "rouge1_recall"}
        )


@pytest.mark.parametrize(("results", "expected"), [("organizers", 1), ("team", 0), ("public", 0)])
def test_the_default_primary_run_is_the_latest_when_blind_and_else_the_best(
    cast, results, expected
):
    world = cast.start({"results": results})
    sent = [world.submit(world.alice, text).pk for text in (GOOD, POOR)]
    release.release(world.viewer(), world.phase, results="public")
    assert standing(world) == [sent[expected]]


def test_a_team_picks_its_primary_run_until_the_deadline(world):
    best, worst = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    with pytest.raises(Forbidden):
        primaries.choose(world.viewer(world.bob), worst)
    primaries.choose(world.viewer(world.alice), worst)
    world.close()
    assert standing(world) == [worst.pk]
    for act in (primaries.choose, runs.withdraw):
        with pytest.raises(Forbidden, match="deadline"):
            act(world.viewer(world.alice), best)


@pytest.mark.parametrize("closed", [True, False])
def test_rescoring_changes_the_best_run_only_before_the_deadline(world, closed):
    old, new = world.submit(world.alice, PERFECT), world.submit(world.alice, GOOD)
    if closed:
        world.close()
    correct(world, GOOD)
    world.work()
    foreseen = [
        s.after["id"] for s in corrections.shifts(world.viewer(), world.board()) if "id" in s.after
    ]
    switch(world)
    assert standing(world) == foreseen == [old.pk if closed else new.pk]


def test_a_new_rule_after_the_deadline_changes_no_primary_run(world):
    best, _latest = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    world.close()
    parts.save_phase(world.viewer(), world.phase, primary="latest")
    world.work()
    assert standing(world) == [best.pk]


def test_a_blind_phase_does_not_say_which_run_is_best(cast):
    world = cast.start({"results": "organizers", "primary": "best"})
    run = world.submit(world.alice, GOOD)
    assert primaries.as_seen(world.viewer(world.alice), run.entry) is None
    assert primaries.as_seen(world.viewer(), run.entry) == run.pk


def test_moving_and_disqualifying_rerank_the_boards(world):
    moved, other = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    runs.move(world.viewer(), moved, track=world.board("open").track)
    world.work()
    assert (standing(world), standing(world, "open")) == ([other.pk], [moved.pk])
    assert world.fresh(moved).state == "scored"
    runs.disqualify(world.viewer(), other, reason="Not the team's own work")
    world.work()
    assert standing(world) == []
    assert [event.action for event in world.task.events.all()[:2]] == ["disqualified", "moved"]
