from bakeoff.domain import leaderboards
from tests.world import GOOD, POOR


def test_runs_are_ranked_between_baseline_and_topline(world):
    world.submit(world.alice, GOOD)
    world.submit(world.bob, POOR)
    rows = leaderboards.read(world.viewer(), world.board())["rows"]
    print(rows)
    assert [row.get("team", row["role"]) for row in rows] == [
        "topline",
        "baseline",
        "Alpha",
        "Beta",
    ]
