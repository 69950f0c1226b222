from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.significance import bootstrap


def test_the_resamples_are_pinned_because_stored_replicates_depend_on_them():
    draws = bootstrap.resampled_totals(np.eye(7))
    assert draws.shape == (1000, 7)
    assert draws[[0, 1, -1]].tolist() == [
        [0, 5, 1, 0, 0, 0, 1],
        [0, 2, 1, 1, 0, 1, 2],
        [1, 0, 0, 1, 2, 1, 2],
    ]
    totals = bootstrap.resampled_totals(np.arange(1944)[:, None])[:, 0]
    assert totals[[0, 500, -1]].tolist() == [1882334, 1871417, 1854154]


@pytest.mark.parametrize("items", [1, 5, 2000])
def test_totals_are_the_sums_of_items_drawn_with_replacement(items):
    statistics = np.random.RandomState(0).randint(0, 250, (items, 3)).astype(np.uint8)
    stream = np.random.RandomState(2005)
    expected = [statistics[stream.randint(items, size=items)].sum(axis=0) for _ in range(1000)]
    assert np.array_equal(bootstrap.resampled_totals(statistics), expected)


def test_a_test_set_too_large_to_cache_gets_the_same_resamples(monkeypatch):
    statistics = np.arange(900)[:, None]
    cached = bootstrap.resampled_totals(statistics)
    monkeypatch.setattr(bootstrap, "_CACHED_ITEMS", 0)
    monkeypatch.setattr(bootstrap, "_BLOCK_CELLS", 1)
    assert np.array_equal(bootstrap.resampled_totals(statistics), cached)


def verdicts(runs, *, prepared):
    with patch.object(bootstrap, "_FEW_RUNS", 0 if prepared else len(runs)):
        return [later.tolist() for later in bootstrap.differences(list(runs), len(runs))]


@pytest.mark.parametrize("prepared", [False, True])
@pytest.mark.parametrize("exception", [0, -1], ids=["ties", "losses"])
@pytest.mark.parametrize(("count", "differ"), [(0, True), (24, True), (25, False), (500, False)])
def test_runs_differ_until_25_resamples_go_the_other_way_or_tie(exception, count, differ, prepared):
    first, second = np.ones(1000), np.zeros(1000)
    first[:count] = exception
    expected = min(1, 2 * (count + 1) / 1001)
    assert bootstrap.p_value(first, second) == bootstrap.p_value(second, first) == expected
    for runs in ([first, second], [second, first]):
        assert verdicts(runs, prepared=prepared) == [[differ], []]


@pytest.mark.parametrize(("dips", "peaks"), [(12, 12), (12, 13), (13, 12), (13, 13)])
def test_the_exceptions_of_two_distant_runs_add_up(dips, peaks):
    high, low = np.ones(1000), -np.ones(1000)
    high[:dips], low[-peaks:] = -2, 2
    ballast = -high - low  # Keeps every resample's mean at 0.
    assert verdicts([high, ballast, low], prepared=True)[0][1] == (dips + peaks < 25)


def test_identical_runs_get_a_p_value_of_one():
    scores = np.linspace(0, 1, 1000)
    assert bootstrap.p_value(scores, scores) == 1


@given(
    means=st.lists(st.integers(0, 16), min_size=1, max_size=12),
    resamples=st.sampled_from([63, 64, 65, 1000]),
    digits=st.sampled_from([0, 1, 12]),
    seed=st.integers(0, 1000),
    prepared=st.booleans(),
)
def test_the_verdicts_agree_with_testing_each_pair(means, resamples, digits, seed, prepared):
    noise = np.random.RandomState(seed).normal(size=(len(means), resamples))
    runs = np.round(np.array(means)[:, None] / 2 + noise, digits)
    runs = np.vstack([runs, runs[:1]])
    assert verdicts(runs, prepared=prepared) == [
        [bootstrap.p_value(one, other) < 0.05 for other in runs[at + 1 :]]
        for at, one in enumerate(runs)
    ]


def test_an_interval_spans_the_middle_95_percent():
    assert bootstrap.interval(np.arange(1001)) == pytest.approx((25, 975))


def test_tidying_keeps_ties_and_counts_undefined_scores_as_zero():
    assert bootstrap.tidy(np.array([0.1 + 0.2, np.nan, np.inf])).tolist() == [0.3, 0, 0]
