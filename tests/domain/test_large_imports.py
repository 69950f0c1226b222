from functools import partial

from bakeoff.domain.setup import checklist
from tests import scale


def test_each_further_test_set_costs_an_import_the_same(cast):
    costs = []
    for corpora in (1, 2, 3):
        with scale.queries() as counted:
            world = scale.load(cast, corpora)
        assert world.viewer().boards().count() == 6 * corpora
        costs.append((counted.count, counted.values))
    for small, middle, large in zip(*costs, strict=True):
        assert large - middle == middle - small


def test_the_checklist_does_not_compare_every_pair_of_test_sets(cast):
    costs = []
    for corpora in (1, 4, 7):
        check = partial(checklist.warnings, scale.load(cast, corpora).task)
        with scale.queries() as counted:
            assert sum("shares its" in warning for warning in check()) == 2 * corpora
        costs.append((counted.count, scale.calls(check)))
    counts, (small, middle, large) = zip(*costs, strict=True)
    assert len(set(counts)) == 1
    assert large - middle < 1.05 * (middle - small)
