"""A ranking that keeps earlier verdicts is the ranking that would be made from scratch."""

import random

import pytest

from bakeoff.access import Viewer
from bakeoff.domain import accounts
from bakeoff.domain.leaderboards import computing, upkeep
from bakeoff.domain.setup import corrections, subtasks
from bakeoff.domain.submissions import runs
from bakeoff.domain.teams import teams
from bakeoff.models import Evaluation, Submission
from scoring.significance import bootstrap
from tests.world import GOLD, variant


def enrol(world, count):
    users = [accounts.create(f"user{n}", email="", password=None) for n in range(count)]
    for user in users:
        teams.create(Viewer(user, world.task), name=user.username)
    return users


def documents(rankings):
    return {(each.runs, each.method, each.is_default): each.document for each in rankings}


def from_scratch(board):
    return documents(computing.compute(computing.Plan.as_it_stands(board), []).rankings)


@pytest.mark.parametrize("seed", range(2))
def test_any_history_gives_the_ranking_from_scratch(cast, seed):
    world, chance = cast.start({"primary": "latest"}), random.Random(seed)
    users = enrol(world, 7)

    def spoiled():
        lines = GOLD.splitlines(keepends=True)
        for at in chance.sample(range(len(lines)), chance.randrange(1, 70)):
            lines[at] = chance.choice([lines[at].replace(" ", "", 1), " ".join(lines[at])])
        return "".join(lines)

    def upload():
        for user in chance.sample(users, chance.choice([1, 1, 2])):
            world.upload(user, spoiled())

    def withdraw():
        run = chance.choice(Submission.objects.all())
        act = runs.withdraw if run.is_counted else runs.reinstate
        act(world.viewer(run.uploader if run.is_counted else None), run)

    def change_terms():
        metric, method = chance.choice(["f", "recall"]), chance.choice(["bootstrap", "binomial"])
        subtasks.set_scoring(
            world.viewer(), world.task.main, options={}, metric=metric, significance=method
        )

    def change_version():
        world.correct(spoiled())
        corrections.switch(world.viewer())

    for user in users[:5]:
        world.upload(user, spoiled())
    history = [upload] * 8 + [withdraw] * 6 + [change_terms] * 3 + [change_version]
    for act in chance.sample(history, len(history)):
        act()
        world.work()
        board = world.board()
        assert documents(board.rankings.all()) == from_scratch(board), act.__name__


def test_only_the_runs_that_came_or_went_are_tested(world, monkeypatch):
    users, tested, differences = enrol(world, 20), [], bootstrap.differences
    for number, user in enumerate(users, 2):
        world.upload(user, variant(number))
    world.work()

    def counting(replicates, count):
        if len(replicates) == len(users):
            tested.append(count)
        return differences(replicates, count)

    monkeypatch.setattr(bootstrap, "differences", counting)
    world.submit(users[-1], variant(1))
    assert tested == [1, 1]


@pytest.mark.parametrize("role", ["run", "baseline"])
@pytest.mark.parametrize("freezes", [False, True], ids=["ranked again", "frozen"])
def test_release_1s_verdicts_on_an_undefined_score_are_dropped(world, role, freezes):
    run = world.submit(world.alice, variant(1))
    world.submit(world.bob, variant(2))
    # The stored rankings keep their verdicts on it, as those of release 1 had them.
    undefined = run.evaluation if role == "run" else Evaluation.objects.get(role=role)
    undefined.metrics["f"] = None
    del undefined.intervals["f"]
    undefined.save()
    undefined.vectors.filter(name="f").delete()
    expected = from_scratch(world.board())
    if freezes:
        world.freeze()
    else:
        upkeep.rank_again()
        world.work()
    assert documents(world.board().rankings.all()) == expected
