from bakeoff.domain.leaderboards import release
from tests.api.calls import Caller, answer, refusal
from tests.world import FILES, GOLD, TASK


def downloadable(caller):
    """What the task offers, checked against what its routes give."""
    files = {}
    for offer in answer(caller.get("tasks/cws"))["downloads"]:
        response = caller.client.get(offer["path"])
        if offer["refusal"]:
            assert response.json() == {"detail": offer["refusal"]}
        else:
            assert response["Content-Disposition"].startswith("attachment")
            files[offer["part"]] = response.content.decode()
    return files


def test_gold_waits_for_its_release(world):
    public = {"training": FILES["train.txt"], "input": GOLD.replace(" ", "")}
    assert downloadable(Caller()) == public
    assert downloadable(Caller(world.organizer)) == public | {"gold": GOLD}
    release.release(world.viewer(), world.phase, gold_released=True)
    assert downloadable(Caller()) == public | {"gold": GOLD}


def test_input_waits_for_its_phase(cast):
    cast.start({"opens": "2100-01-01T00:00:00Z"})
    assert set(downloadable(Caller(cast.alice))) == {"training"}


def test_data_waits_for_its_licence(cast):
    cast.start(corpora=[TASK["corpora"][0] | {"licence": "Research only."}])
    alice, route = Caller(cast.alice), "tasks/cws/corpora/news/licence"
    assert downloadable(alice) == {}
    assert answer(alice.get("tasks/cws"))["corpora"][0]["licence_needed"]
    refusal(Caller().post(route), 401)
    assert alice.post(route).status_code == 204
    assert set(downloadable(alice)) == {"training", "input"}
    assert downloadable(Caller(cast.bob)) == {}
