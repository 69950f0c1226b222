from tests.api.calls import BOARD, Caller, answer, refusal

PHASE = "tasks/cws/phases/test"


def test_an_organizer_releases_results_and_leaves_the_rest_as_it_is(cast):
    organizer = Caller(cast.start({"results": "organizers"}).organizer)
    refusal(Caller(cast.alice).post(f"{PHASE}/release", results="public"), 403)
    for wrong in {"results": "all"}, {"gold_released": "no"}, {"gold": True}:
        refusal(organizer.post(f"{PHASE}/release", **wrong), 422)
    refusal(Caller().get(BOARD), 403)
    phase = answer(organizer.post(f"{PHASE}/release", results="public"))
    assert (phase["results"], phase["gold_released"]) == ("public", False)
    answer(Caller().get(BOARD))


def test_an_organizer_freezes_a_phase_once(world):
    organizer = Caller(world.organizer)
    refusal(Caller(world.alice).post(f"{PHASE}/freeze"), 403)
    phase = answer(organizer.post(f"{PHASE}/freeze"))
    assert phase["frozen_at"] and not phase["is_open"]
    assert "frozen" in refusal(organizer.post(f"{PHASE}/freeze"), 403)
