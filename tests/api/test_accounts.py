import pytest

from tests.api.calls import BOARD, Caller, answer, refusal


def test_a_token_says_who_calls(cast):
    assert answer(Caller(cast.alice).get("me")) == {
        "username": "alice",
        "email": "alice@example.org",
        "may_create_tasks": False,
    }


def test_a_session_cookie_counts_for_nothing(cast):
    cast.start({"results": "organizers"})
    caller = Caller()
    caller.client.force_login(cast.organizer)
    assert "Bearer" in refusal(caller.get("me"), 401)
    refusal(caller.post("tasks/cws/teams", name="Forged"), 401)
    refusal(caller.get(BOARD), 403)


@pytest.mark.parametrize("header", ["Bearer bko_wrong", "Bearer", "Token abc", "Bearer é"])
def test_a_wrong_token_is_refused_even_on_a_public_read(world, header):
    assert "wrong" in refusal(Caller(Authorization=header).get(BOARD), 401)


def test_a_revoked_token_stops_working_and_others_go_on(world):
    first, second = Caller(world.alice), Caller(world.alice)
    tokens = answer(second.get("tokens"))["items"]
    assert [set(token) for token in tokens] == [{"id", "name", "prefix", "created_at"}] * 2
    route = f"tokens/{tokens[0]['id']}"
    refusal(Caller(world.bob).send("DELETE", route), 404)
    assert second.send("DELETE", route).status_code == 204
    refusal(first.get(BOARD), 401)
    assert answer(second.get("tokens"))["count"] == 1
