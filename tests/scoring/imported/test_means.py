import numpy as np
import pytest

from scoring.imported import means
from scoring.imported.table import Column
from scoring.significance import bootstrap


def test_replicates_are_the_rated_items_means_in_the_resamples_of_every_metric(monkeypatch):
    monkeypatch.setattr(means, "_CELLS", 120)
    random = np.random.default_rng(0)
    values = np.where(random.random((3, 60)) < 0.7, random.normal(70, 9, (3, 60)), np.nan)
    rated = {
        str(run): {at: x for at, x in enumerate(own.tolist()) if x == x}
        for run, own in enumerate(values)
    }
    stream = np.random.RandomState(bootstrap.SEED)
    draws = [stream.randint(60, size=60, dtype=np.int32) for _ in range(bootstrap.RESAMPLES)]
    for own, score in zip(values, means.scores(Column("a", rated), 60), strict=True):
        assert score.value == pytest.approx(np.nanmean(own))
        assert score.replicates == pytest.approx(np.nanmean(own[np.array(draws)], axis=1))


def test_few_ratings_give_no_interval_that_they_cannot_support():
    two, one = means.scores(Column("a", {"1": {0: 80, 9: 90}, "2": {0: 5}}), 500)
    assert (two.replicates.min(), two.replicates.max()) == (80, 90)
    assert (one.value, one.replicates) == (5, None)


def test_a_category_is_resampled_among_its_own_items():
    values = dict(enumerate(map(float, range(45))))
    found = means.scores(Column("a", {"1": values}), 50, ["x"] * 40 + ["y"] * 5 + ["z"] * 5)
    assert [(each.category, each.value) for each in found] == [("", 22), ("x", 19.5), ("y", 42)]
    (alone,) = means.scores(Column("a", {"1": {at: values[at] for at in range(40)}}), 40)
    assert np.array_equal(found[1].replicates, alone.replicates)
    assert found[2].replicates is None


@pytest.mark.parametrize(
    ("values", "digits"), [([3, 4], 0), ([3.5, 4], 1), ([68.0855, 1], 2), ([0.000123456, 0], 7)]
)
def test_a_value_is_shown_with_the_digits_that_it_needs(values, digits):
    column = Column("a", {str(at): {None: value} for at, value in enumerate(values)})
    assert means.digits(column, means.scores(column, 0)) == digits
