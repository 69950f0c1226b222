import pytest

from bakeoff.domain.leaderboards import reading, release
from bakeoff.domain.setup import subtasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.errors import Forbidden, Invalid
from tests.world import GOOD, PERFECT, POOR


def rows(world, user=None, **view):
    return reading.leaderboard(world.viewer(user), world.board(), **view)["rows"]


def ranked(world, user=None, **view):
    return [row for row in rows(world, user, **view) if row["role"] == "run"]


def test_runs_stand_among_baseline_and_topline(world):
    world.submit(world.alice, GOOD)
    world.submit(world.bob, POOR)
    order = [(row.get("team", row["role"]), row["rank"], row["group"]) for row in rows(world)]
    assert order == [
        ("topline", None, None),
        ("baseline", None, None),
        ("Alpha", 1, 1),
        ("Beta", 2, 2),
    ]


def test_baseline_and_topline_show_on_every_track(world):
    found = reading.leaderboard(world.viewer(), world.board("open"))["rows"]
    assert [row["role"] for row in found] == ["topline", "baseline"]


def test_all_runs_are_listed_without_groups(world):
    for text in (POOR, PERFECT, GOOD):
        world.submit(world.alice, text)
    listed = [
        (r["rank"], r["group"], r["primary"], r["beats_baseline"])
        for r in ranked(world, runs="all")
    ]
    assert listed == [(1, None, True, True), (2, None, False, False), (3, None, False, False)]


def test_equal_runs_share_a_rank_in_order_of_arrival(world):
    world.submit(world.bob, GOOD)
    world.submit(world.alice, GOOD)
    assert [(row["team"], row["rank"]) for row in ranked(world)] == [("Beta", 1), ("Alpha", 1)]


def test_an_unknown_view_is_refused(world):
    with pytest.raises(Invalid, match="binomial, bootstrap"):
        rows(world, method="guess")


def test_a_team_that_sees_only_its_own_scores_sees_no_board(cast):
    world = cast.start({"results": "team"})
    with pytest.raises(Forbidden):
        rows(world, world.alice)


def test_anonymous_teams_know_only_their_own_name(cast):
    world = cast.start({"anonymous": True})
    world.submit(world.alice, GOOD, name="ours")
    theirs = world.submit(world.bob, POOR, name="theirs")
    own, other = ranked(world, world.alice)
    assert (own["team"], own["name"]) == ("Alpha", "ours")
    assert (other["name"], other["team_id"]) == (f"#{theirs.pk}", None)
    assert other["team"].startswith("Team ")
    release.release(world.viewer(), world.phase, anonymous=False)
    assert ranked(world, world.alice)[1]["team"] == "Beta"


def test_frozen_results_outlast_every_later_change(world):
    run = world.submit(world.alice, GOOD)
    world.submit(world.bob, POOR)
    release.freeze(world.viewer(), world.phase)
    official = [rows(world), rows(world, runs="all"), rows(world, method="bootstrap")]

    later = world.submit(world.bob, PERFECT)
    teams.edit(world.viewer(world.alice), world.alpha, name="Renamed")
    subtasks.set_scoring(
        world.viewer(), world.task.main, options={}, metric="recall", significance="bootstrap"
    )
    for act in (
        lambda: runs.disqualify(world.viewer(), run, reason="late"),
        lambda: runs.move(world.viewer(), run, track=world.board("open").track),
        lambda: runs.withdraw(world.viewer(world.alice), run),
        lambda: runs.describe(world.viewer(world.alice), run, name="new", resources=""),
        lambda: release.freeze(world.viewer(), world.phase),
    ):
        with pytest.raises(Forbidden, match="frozen"):
            act()
    world.work()

    assert [rows(world), rows(world, runs="all"), rows(world, method="bootstrap")] == official
    assert [row["id"] for row in ranked(world, runs="post-evaluation")] == [later.pk]


def test_results_cannot_be_frozen_while_a_run_waits(world):
    world.upload(world.alice, GOOD)
    with pytest.raises(Invalid, match="still being scored"):
        release.freeze(world.viewer(), world.phase)


def test_a_frozen_phase_can_refuse_later_runs(cast):
    world = cast.start({"post_evaluation": False})
    release.freeze(world.viewer(), world.phase)
    with pytest.raises(Forbidden, match="no more runs"):
        world.upload(world.alice, GOOD)
