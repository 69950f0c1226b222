import numpy as np
import pytest

from scoring import Metric, overall
from scoring.overall import Entrant
from scoring.significance import bootstrap

F = Metric("f", "F", "")


def ranks(metric, **scores):
    entrants = [Entrant(name, dict(zip("ab", own, strict=True))) for name, own in scores.items()]
    return [(row["name"], row["rank"]) for row in overall.ranking(metric, entrants, {}, [])["rows"]]


def test_equal_means_tie_and_a_gap_stands_apart_however_good():
    scores = {"none": [None, None], "gap": [1, None], "A": [0.1, 0.2], "B": [0.3, 0], "C": [0, 0]}
    apart = [("gap", None), ("none", None)]
    assert ranks(F, **scores) == [("A", 1), ("B", 1), ("C", 3), *apart]
    errors = Metric("e", "E", "", higher_is_better=False)
    assert ranks(errors, **scores) == [("C", 1), ("A", 2), ("B", 2), *apart]


@pytest.mark.parametrize("sizes", [(150, 200, 250), (200, 200, 200)], ids=["unrelated", "parallel"])
def test_two_equal_teams_are_split_about_one_time_in_twenty(sizes):
    """In parallel corpora, how well a team does on an item carries over from one to the next."""
    random, trials = np.random.RandomState(12), 800
    shared = random.normal(size=(sizes[0], 2 * trials))
    corpora = [
        random.normal(size=(size, 2 * trials)) + (shared if len(set(sizes)) == 1 else 0)
        for size in sizes
    ]
    scores = np.array([items.mean(axis=0) for items in corpora]).T
    replicates = overall.mean_replicates(
        bootstrap.resampled_totals(items).T / len(items) for items in corpora
    )
    split = 0
    for at in range(0, 2 * trials, 2):
        pair = {Entrant("", dict(enumerate(scores[n]))): replicates[n] for n in (at, at + 1)}
        split += overall.ranking(F, [*pair], pair, [])["rows"][-1]["group"] == 2
    assert 0.03 < split / trials < 0.075
