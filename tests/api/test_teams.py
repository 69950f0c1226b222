from datetime import UTC, datetime

from bakeoff.domain.teams import grants
from tests.api.calls import Caller, answer, refusal
from tests.world import GOOD, POOR


def test_a_team_is_made_edited_joined_and_left(world):
    carol, dave = Caller(world.carol), Caller(world.user("dave"))
    team = answer(carol.post("tasks/cws/teams", name="Gamma", affiliation="北大"), 201)
    route = f"tasks/cws/teams/{team['id']}"
    assert answer(carol.get("tasks/cws"))["team_id"] == team["id"]
    assert answer(carol.patch(route, description="A CRF")) == team | {"description": "A CRF"}

    renewed = answer(carol.post(f"{route}/invitation"))["invitation"]
    refusal(dave.post("tasks/cws/teams/join", invitation=team["invitation"]), 404)
    joined = answer(dave.post("tasks/cws/teams/join", invitation=renewed))
    assert joined["members"] == ["carol", "dave"]
    assert carol.post(f"{route}/leave").status_code == 204
    assert answer(dave.get(route))["members"] == ["dave"]


def test_a_taken_name_and_a_second_team_are_refused(world):
    assert "Another team" in refusal(Caller(world.carol).post("tasks/cws/teams", name="alpha"), 422)
    assert "already" in refusal(Caller(world.alice).post("tasks/cws/teams", name="Two"), 403)


def test_a_rival_can_neither_see_nor_change_a_team(world):
    bob, route = Caller(world.bob), f"tasks/cws/teams/{world.alpha.pk}"
    refusal(bob.get(route), 404)
    refusal(bob.get(f"{route}/grid"), 404)
    refusal(bob.patch(route, name="Mine"), 404)
    refusal(bob.post(f"{route}/invitation"), 404)
    refusal(bob.get("tasks/cws/teams"), 403)
    listed = answer(Caller(world.organizer).get("tasks/cws/teams"))["items"]
    assert [team["name"] for team in listed] == ["Alpha", "Beta"]


def test_the_grid_shows_runs_quotas_and_deadlines(cast):
    world = cast.start({"runs_total": 2, "closes": "2100-01-01T00:00:00Z"})
    best, latest = world.submit(world.alice, GOOD), world.submit(world.alice, POOR)
    until = datetime(2100, 1, 2, tzinfo=UTC)
    grants.grant(world.viewer(), world.alpha, [world.board("open")], extra_runs=1, until=until)
    grid = answer(Caller(world.alice).get(f"tasks/cws/teams/{world.alpha.pk}/grid"))
    full, empty = grid["cells"]
    assert (full["track"], full["runs"], full["primary"]) == (
        "closed",
        [latest.pk, best.pk],
        best.pk,
    )
    assert (full["quota"]["left"], full["deadline"]) == (0, "2100-01-01T00:00:00Z")
    assert "used all its runs" in full["refusal"]
    assert (empty["runs"], empty["primary"], empty["refusal"]) == ([], None, None)
    assert (empty["quota"]["left"], empty["deadline"]) == (3, "2100-01-02T00:00:00Z")
