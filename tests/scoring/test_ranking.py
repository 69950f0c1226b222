import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.ranking import Contender, Order, compare_replicates
from scoring.rubric import rubric_of
from scoring.significance import bootstrap
from tests.releases.plugin import Labels


def entrant(name, score, role="run", seed=None):
    """Two of these differ when their scores are about 0.028 apart."""
    noise = np.random.RandomState(ord(name[0]) if seed is None else seed).normal(0, 0.01, 1000)
    return Contender(name, {"accuracy": score, "error_rate": score}, score + noise, role)


def board(contenders, *columns, metric="accuracy", **settings):
    rows = Order(rubric_of(Labels()), metric, contenders).rows("bootstrap", **settings)
    return [tuple(row[column] for column in columns) for row in rows]


def test_equal_scores_share_a_rank_and_keep_the_order_given():
    runs = [entrant("c", 0.1), entrant("z", 0.3), entrant("a", 0.1 + 0.2), entrant("d", 0.9)]
    assert board(runs, "name", "rank") == [("d", 1), ("z", 2), ("a", 2), ("c", 4)]


def test_equal_scores_never_differ_whatever_their_resamples_say():
    low, high = np.zeros(1000), np.ones(1000)
    runs = [Contender("a", {"accuracy": 0.5}, low), Contender("b", {"accuracy": 0.5}, high)]
    assert board(runs, "group", "rank_range") == [(1, [1, 2]), (1, [1, 2])]
    assert not compare_replicates(0, low, high).significant


@pytest.mark.parametrize(
    ("metric", "order"), [("accuracy", "acbde"), ("error_rate", "edbca")], ids=["higher", "lower"]
)
def test_only_a_run_that_is_better_and_differs_beats_the_baseline(metric, order):
    scores = {"a": 0.9, "c": 0.51, "d": 0.49, "e": 0.1}
    runs = [entrant("b", 0.5, "baseline"), *(entrant(*each) for each in scores.items())]
    assert board(runs, "name", "rank", "group", "beats_baseline", metric=metric) == [
        (order[0], 1, 1, True),
        (order[1], 2, 2, False),
        ("b", None, None, None),
        (order[3], 3, 2, False),
        (order[4], 4, 3, False),
    ]


def test_a_reference_run_between_two_runs_does_not_join_their_groups():
    runs = [entrant("a", 0.54), entrant("t", 0.52, "topline"), entrant("c", 0.5)]
    assert board(runs, "group", "rank_range", "beats_baseline") == [
        (1, [1, 1], None),
        (None, None, None),
        (2, [2, 2], None),
    ]


def test_every_run_of_a_long_ungrouped_board_is_tested_against_the_baseline():
    runs = [entrant("run", 0.9 if n < 100 else 0.1, seed=n) for n in range(150)]
    rows = board([*runs, entrant("b", 0.5, "baseline")], "beats_baseline", "group", grouped=False)
    assert rows == [(True, None)] * 100 + [(None, None)] + [(False, None)] * 50


def test_a_board_may_have_no_runs():
    assert board([], "rank") == []
    assert board([entrant("b", 0.5, "baseline")], "rank", "beats_baseline") == [(None, None)]


@pytest.mark.parametrize("metric", ["accuracy", "error_rate"])
def test_an_undefined_score_comes_last(metric):
    runs = [Contender("x", {metric: None}), entrant("a", 0.5)]
    assert board(runs, "name", "rank", metric=metric) == [("a", 1), ("x", 2)]


@given(st.lists(st.integers(40, 60), min_size=1, max_size=8))
def test_a_board_is_what_testing_every_pair_in_turn_gives(percentages):
    runs = [entrant(str(n), score / 100) for n, score in enumerate(percentages)]
    best_first = sorted(runs, key=lambda run: -run.metrics["accuracy"])

    def differ(one, other):
        p_value = bootstrap.p_value(one.replicates, other.replicates)
        return one.metrics != other.metrics and p_value < 0.05

    expected, group = [], 0
    for at, run in enumerate(best_first):
        above, rest = best_first[:at], best_first[at:]
        group += all(differ(one, other) for one in above for other in rest)
        rank = 1 + sum(other.metrics["accuracy"] > run.metrics["accuracy"] for other in runs)
        first = 1 + sum(differ(run, other) for other in above)
        last = len(runs) - sum(differ(run, other) for other in rest)
        expected.append((run.name, rank, group, [first, last]))
    assert board(runs, "name", "rank", "group", "rank_range") == expected


@pytest.mark.parametrize("method", ["bootstrap", "binomial"])
def test_an_undefined_score_is_outside_every_test(method):
    def scored(name, score, role="run"):
        run = entrant(name, score or 0, role)
        return Contender(name, {"accuracy": score, "margin": 0.01}, score and run.replicates, role)

    rubric = rubric_of(Labels()).model_copy(update={"margins": {"accuracy": "margin"}})
    runs = [scored("x", None), scored("a", 0.9), scored("c", 0.5), scored("b", 0.1, "baseline")]
    ranking = Order(rubric, "accuracy", runs)
    assert [(r["group"], r["rank_range"], r["beats_baseline"]) for r in ranking.rows(method)] == [
        (1, [1, 1], True),
        (2, [2, 2], True),
        (None, None, None),
        (None, None, None),
    ]
    assert ranking.matrix(method) == [[False, True], [True, False]]


def ranges_of(order, rows):
    pairs = zip(order.contenders, rows, strict=True)
    return {run: row["rank_range"] for run, row in pairs if row["rank_range"]}


@pytest.mark.parametrize("method", ["bootstrap", "binomial"])
@pytest.mark.parametrize("metric", ["accuracy", "error_rate"])
def test_an_earlier_board_changes_no_row(method, metric):
    rubric = rubric_of(Labels()).model_copy(update={"margins": {metric: "margin"}})
    random = np.random.RandomState(1)

    def new_run():
        score, spread = random.randint(200) / 200, random.choice([0.001, 0.004, 0.01])
        metrics = {metric: score or None, "margin": spread}
        return Contender("run", metrics, random.normal(score, spread, 1000))

    runs, earlier = [entrant("t", 0.5, "topline")], {}
    for _ in range(30):
        come, gone = random.choice([0, 1, 1, 3, 60], 2)
        runs = [*random.permutation(runs)[gone:], *(new_run() for _ in range(come))]
        order = Order(rubric, metric, runs)
        rows = order.rows(method, earlier=earlier)
        assert rows == order.rows(method)
        earlier = ranges_of(order, rows)


def test_an_earlier_board_that_tested_an_undefined_score_is_of_no_use():
    best, next_best = entrant("a", 0.9), entrant("c", 0.5)
    earlier = {best: [1, 1], next_best: [2, 2], Contender("x", {"accuracy": None}): [3, 3]}
    assert board([best, next_best], "rank_range", earlier=earlier) == [([1, 1],), ([2, 2],)]
