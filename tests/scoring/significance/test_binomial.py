import json

import numpy as np
import pytest

from scoring.ranking import Contender, Order
from scoring.registry import get_kind
from scoring.rubric import rubric_of
from scoring.significance import binomial


def test_the_margin_is_two_standard_errors():
    assert binomial.margin(np.array([0.5, 0.9, 1]), np.array(100)) == pytest.approx([0.1, 0.06, 0])


@pytest.mark.parametrize(
    ("other", "differ"),
    [([0.5, 0.5], False), ([0.75, 0.25], False), ([0.76, 0.5], True), ([0.5, 0.24], True)],
    ids=["same", "touching", "first apart", "second apart"],
)
def test_runs_differ_when_either_pair_of_intervals_is_apart(other, differ):
    for runs in ([[0.5, 0.5], other], [other, [0.5, 0.5]]):
        (found,) = binomial.differences(np.array(runs), np.full((2, 2), 0.125), 1)
        assert found.tolist() == [differ]


@pytest.mark.parametrize("track", ["closed", "open"])
def test_the_scores_published_in_2005_get_the_expected_margins_and_groups(real_data, track):
    published = json.loads((real_data / "icwb2-runs/published-as-2005.json").read_text())
    runs = published[track]["runs"]
    for run in runs.values():
        margins = binomial.margin(
            np.array([run["recall"], run["precision"]]), published["gold_words"]
        )
        assert margins == pytest.approx([run["cr"], run["cp"]], rel=1e-12)
    contenders = [Contender(name, metrics) for name, metrics in runs.items()]
    rows = Order(rubric_of(get_kind("segmentation")), "f", contenders).rows("binomial")
    assert [(row["name"], row["group"]) for row in rows] == [
        (name, group)
        for group, names in enumerate(published[track]["binomial_groups"], 1)
        for name in names
    ]
