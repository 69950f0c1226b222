import pytest
from django.db import OperationalError

from bakeoff.domain.evaluation import workers
from tests.api.calls import BOARD, Caller, answer, refusal
from tests.world import GOOD


@pytest.mark.parametrize(
    ("method", "route", "body", "status", "words"),
    [
        ("GET", "nothing", "", 404, "no such route"),
        ("POST", "tasks/cws/teams/", "", 404, "no such route"),
        ("GET", "../v2/me", "", 404, "no such route"),
        ("GET", "submissions/x", "", 404, "no such route"),
        ("GET", f"submissions/{10**30}", "", 404, "nothing at this address"),
        ("GET", "tasks/%00", "", 404, "nothing at this address"),
        ("PUT", "tasks", "", 405, "only GET, POST"),
        ("GET", "tasks?page=0", "", 422, "“page”"),
        ("GET", "tasks?size=201", "", 422, "“size”"),
        ("GET", f"{BOARD}?runs=some", "", 422, "post-evaluation"),
        ("GET", f"{BOARD}?significance=coin", "", 422, "binomial, bootstrap"),
        ("POST", "tasks/cws/teams", '{"name": ', 400, "not valid JSON"),
        ("POST", "tasks/cws/teams", "[" * 10_000, 400, "not valid JSON"),
        ("POST", "tasks/cws/teams", "", 422, "must be a JSON object"),
        ("POST", "tasks/cws/teams", "[]", 422, "must be a JSON object"),
        ("POST", "tasks/cws/teams", "{}", 422, "lacks “name”"),
        ("POST", "tasks/cws/teams", '{"name": 7}', 422, "“name”"),
        ("POST", "tasks/cws/teams", '{"name": "\\ud800\\u0000"}', 422, "name"),
        (
            "POST",
            "tasks/cws/teams",
            '{"name": "C", "afiliation": ""}',
            422,
            "no field “afiliation”",
        ),
        ("POST", "tasks/cws/teams", " " * 3_000_000, 413, "too long"),
        ("POST", "tasks/cws/submissions", "{}", 422, "multipart field “file”"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_gets_one_readable_string(world, method, route, body, status, words):
    assert words in refusal(Caller(world.carol).send(method, route, body), status)


def test_a_broken_multipart_body_is_explained(world):
    client = Caller(world.alice).client
    response = client.generic("POST", "/api/v1/tasks/cws/submissions", "x", "multipart/form-data")
    assert "boundary" in refusal(response, 400)


@pytest.mark.parametrize(("error", "status"), [(OperationalError, 503), (KeyError, 500)])
def test_our_own_failure_is_json_and_gives_nothing_away(world, monkeypatch, error, status):
    def fail():
        raise error("a secret")

    caller = Caller(world.alice)
    run = answer(caller.upload(GOOD), 202)
    monkeypatch.setattr(workers, "alive", fail)
    assert "secret" not in refusal(caller.get(f"submissions/{run['id']}"), status)
