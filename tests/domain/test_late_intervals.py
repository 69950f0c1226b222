"""Boards of a program, whose runs get their intervals some time after their scores."""

import pytest

from bakeoff.domain.evaluation import halvings
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.overall import reading as overall
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.teams import teams
from bakeoff.errors import Invalid
from tests import programs

pytestmark = programs.needs_sandbox


def verdicts(document):
    return [(row["rank"], row["group"]) for row in document["rows"]]


def test_a_run_is_ranked_at_once_and_tested_and_frozen_only_when_it_is_halved(cast, monkeypatch):
    world = programs.start(cast)
    teams.create(world.viewer(world.carol), name="Gamma")

    def both():
        scope = scopes.find(world.viewer(), "test", "closed", "main", fewest=1)
        board = reading.leaderboard(world.viewer(), world.board())
        return board, overall.leaderboard(world.viewer(), scope)

    world.submit(world.alice, programs.answers(0))
    world.submit(world.carol, programs.answers(70))
    with monkeypatch.context() as patch:
        patch.setattr(halvings, "next_up", lambda **_: [])
        world.submit(world.bob, programs.answers(35))
        for document in both():
            assert document["significance"] == "halves"
            assert verdicts(document) == [(1, 1), (2, None), (3, 2)]
        with pytest.raises(Invalid, match="Intervals are still being computed"):
            world.freeze()
    world.work()
    world.freeze()
    for document in both():
        assert verdicts(document) == [(1, 1), (2, 2), (3, 3)]
