from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from scoring.significance.groups import groups, rank_ranges, tally, tally_of


def differing(runs, pairs):
    differ = np.zeros((runs, runs), bool)
    for one, other in pairs:
        differ[one, other] = differ[other, one] = True
    return differ


def counted(differ):
    return tally((row[run + 1 :] for run, row in enumerate(differ)), -np.arange(len(differ)))


@st.composite
def boards(draw):
    runs = draw(st.integers(1, 8))
    # Mostly differing, or there would seldom be a border.
    return differing(
        runs, [pair for pair in combinations(range(runs), 2) if draw(st.integers(0, 4))]
    )


def test_a_run_that_differs_from_neither_neighbour_holds_them_in_one_group():
    differ = differing(3, [(0, 2)])
    assert groups(counted(differ)) == [1, 1, 1]
    assert rank_ranges(counted(differ)) == [[1, 2], [1, 3], [2, 3]]


@given(boards())
def test_a_border_lies_wherever_all_above_differ_from_all_below(differ):
    expected = [1]
    for cut in range(1, len(differ)):
        expected.append(expected[-1] + differ[:cut, cut:].all())
    assert groups(counted(differ)) == expected


@given(boards())
def test_a_rank_range_leaves_out_the_runs_that_differ(differ):
    assert rank_ranges(counted(differ)) == [
        [1 + sum(row[:run]), len(differ) - sum(row[run + 1 :])]
        for run, row in enumerate(differ.tolist())
    ]


@given(boards())
def test_rank_ranges_give_back_their_tally(differ):
    assert tally_of(rank_ranges(counted(differ))).tolist() == counted(differ).tolist()
