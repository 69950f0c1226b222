from django.db import connection
from django.test.utils import CaptureQueriesContext
from pydantic import TypeAdapter

from bakeoff.domain.leaderboards import release
from bakeoff.domain.leaderboards.reading import Leaderboard
from bakeoff.domain.teams import teams
from tests.api.calls import BOARD, Caller, answer, refusal
from tests.world import GOOD, PERFECT, POOR, variant


def runs(board):
    return [row for row in board["rows"] if row["role"] == "run"]


def test_a_board_has_one_row_a_team_or_one_a_run(world):
    for user, text in (world.alice, GOOD), (world.alice, PERFECT), (world.bob, POOR):
        world.submit(user, text)
    board = answer(Caller().get(BOARD))
    assert [(row["team"], row["rank"], row["group"]) for row in runs(board)] == [
        ("Alpha", 1, 1),
        ("Beta", 2, 2),
    ]
    assert {row["role"] for row in board["rows"]} == {"run", "baseline", "topline"}
    every = runs(answer(Caller().get(BOARD, runs="all")))
    assert [(row["group"], row["rank_range"]) for row in every] == [(None, None)] * 3
    assert answer(Caller().get(BOARD, significance="bootstrap"))["significance"] == "bootstrap"


def test_runs_after_the_freeze_show_apart(world):
    world.submit(world.alice, GOOD)
    release.freeze(world.viewer(), world.phase)
    world.submit(world.bob, PERFECT)
    for view, team in ("primary", "Alpha"), ("post-evaluation", "Beta"):
        assert [row["team"] for row in runs(answer(Caller().get(BOARD, runs=view)))] == [team]


def test_the_documented_shape_is_the_one_sent(world):
    world.submit(world.alice, GOOD)
    for view in "primary", "all":
        board = answer(Caller().get(BOARD, runs=view))
        documented = TypeAdapter(Leaderboard).validate_python(board)
        assert set(documented) == set(board)
        assert list(map(set, documented["rows"])) == list(map(set, board["rows"]))
        public = TypeAdapter(Leaderboard).json_schema()["$defs"]["Row"]["properties"]
        assert all(set(row) <= set(public) for row in board["rows"])


def test_an_etag_holds_only_while_its_viewer_sees_the_same(world):
    world.submit(world.alice, GOOD)
    release.release(world.viewer(), world.phase, anonymous=True)
    alice, visitor = Caller(world.alice), Caller()
    known = {"If-None-Match": alice.get(BOARD)["ETag"]}
    unchanged = alice.get(BOARD, known)
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    assert "Alpha" not in str(answer(visitor.get(BOARD, known)))

    world.submit(world.bob, POOR)
    known = {"If-None-Match": alice.get(BOARD, known)["ETag"]}
    assert alice.get(BOARD, known).status_code == 304
    release.release(world.viewer(), world.phase, results="team")
    for header in known, {"If-None-Match": "*"}:
        refusal(alice.get(BOARD, header), 403)


def test_a_board_takes_at_most_eight_queries_whatever_its_size(world):
    release.release(world.viewer(), world.phase, anonymous=True)
    alice = Caller(world.alice)

    def queries(rows):
        world.work()
        with CaptureQueriesContext(connection) as made:
            assert len(runs(answer(alice.get(BOARD)))) == rows
        return len(made)

    world.upload(world.bob, GOOD)
    few = queries(1)
    for number in range(12):
        user = world.user(f"user{number}")
        teams.create(world.viewer(user), name=f"Team {number}")
        world.upload(user, variant(number))
    assert queries(13) == few <= 8
