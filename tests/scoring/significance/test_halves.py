import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks import halves as simulation
from scoring import InputError, Metric, compare, leaderboard, overall
from scoring.document import document_of
from scoring.ranking import Contender, Order, compare_replicates
from scoring.rubric import Rubric
from scoring.significance import bootstrap, halves
from tests.reports import documents

METRIC = Metric("f", "F", "")
RUBRIC = Rubric(title="", metrics=(METRIC,))
STRAYS = np.random.RandomState(0).standard_normal(halves.HALVES)


def run(score, *, tested=True, unit=0.0, role="run", spread=0.0):
    """Runs of one spread stray together, so that any lead is significant."""
    replicates = halves.replicates(score, score + spread * STRAYS) if tested else None
    return Contender(str(score), {"f": score}, replicates, role, unit=unit)


def verdicts(rows):
    return [(row["rank"], row["group"], row["rank_range"]) for row in rows if row["role"] == "run"]


def test_the_halves_are_the_same_everywhere():
    drawn = halves.draw(11)
    assert len({tuple(rows) for rows in drawn}) > 15
    assert all(len(set(rows)) == 5 and list(rows) == sorted(rows) for rows in drawn)
    first = np.random.RandomState(2005).permutation(11)[:5]
    assert set(drawn[0]) == set(first)


@pytest.mark.parametrize("seed", range(5))
def test_replicates_give_students_interval_and_test(seed):
    first, second = np.random.RandomState(seed).normal(0.7, 0.02, (2, halves.HALVES))
    ours, theirs = halves.replicates(0.75, first), halves.replicates(0.71, second)
    low, high = bootstrap.interval(ours)
    assert (low + high) / 2 == pytest.approx(0.75)
    assert high - 0.75 == pytest.approx(stats.t.ppf(0.975, 19) * first.std(ddof=1), rel=0.08)
    expected = 2 * stats.t.sf(0.04 / (first - second).std(ddof=1), 19)
    assert bootstrap.p_value(ours, theirs) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("scores", "units", "differ"),
    [
        ((0.58, 0.57), (0.01, 0.01), False),
        ((0.59, 0.57), (0.01, 0.01), True),
        ((0.6, 0.57), (0.1, 0.01), True),
        ((123456789.02, 123456789.01), (0.01, 0.01), False),
    ],
)
def test_runs_one_printed_unit_apart_never_differ(scores, units, differ):
    first, second = (run(score, unit=unit) for score, unit in zip(scores, units, strict=True))
    baseline = run(scores[1], unit=units[1], role="baseline")
    order = Order(RUBRIC, "f", [first, second, baseline])
    best, worst, _baseline = order.rows("halves")
    assert worst["group"] == 1 + differ
    assert best["beats_baseline"] is differ
    assert order.matrix("halves")[0][1] is differ
    test = compare_replicates(
        scores[0] - scores[1], first.replicates, second.replicates, min(units)
    )
    assert test.significant is differ


@pytest.mark.parametrize("method", ["halves", "bootstrap"])
def test_a_run_without_replicates_keeps_its_rank_outside_every_test(method):
    runs = [run(0.9, tested=False), run(0.8), run(0.7, tested=False), run(0.5, spread=1), run(0.4)]
    order = Order(RUBRIC, "f", [*runs, run(0.1, role="baseline")])
    rows = order.rows(method)
    assert verdicts(rows) == [
        (1, None, None),
        (2, 1, [2, 4]),
        (3, None, None),
        (4, 1, [2, 5]),
        (5, 1, [4, 5]),
    ]
    assert [row["beats_baseline"] for row in rows] == [None, True, None, False, True, None]
    assert order.matrix(method) == [[False, False, True], [False] * 3, [True, False, False]]


def test_a_baseline_without_replicates_is_beaten_by_nobody():
    rows = Order(RUBRIC, "f", [run(0.9), run(0.1, role="baseline", tested=False)]).rows("halves")
    assert (rows[0]["group"], rows[0]["beats_baseline"]) == (1, None)


FIELD = st.lists(
    st.tuples(st.integers(0, 6), st.booleans(), st.sampled_from([0, 0.1, 0.2]), st.integers(0, 2)),
    min_size=1,
    max_size=9,
)


@given(FIELD, st.sampled_from(["halves", "bootstrap"]))
def test_a_range_holds_the_rank_and_earlier_verdicts_change_nothing(field, method):
    runs = [run(score / 10, tested=has, spread=spread) for score, has, spread, _when in field]
    then, now = ([r for r, f in zip(runs, field, strict=True) if f[3] != out] for out in (1, 2))
    before = Order(RUBRIC, "f", then)
    ranges = zip(before.contenders, before.rows(method), strict=True)
    earlier = {each: row["rank_range"] for each, row in ranges if row["group"]}
    order = Order(RUBRIC, "f", now)
    rows = order.rows(method)
    assert order.rows(method, earlier=earlier) == rows
    for rank, group, ends in verdicts(rows):
        assert not group or 1 <= ends[0] <= rank <= ends[1] <= len(now)


def test_no_method_leaves_only_ranks():
    rows = Order(RUBRIC, "f", [run(0.9), run(0.5), run(0.1, role="baseline")]).rows("none")
    document = document_of(rows, signature="", metric="f", method="none")
    assert verdicts(document["rows"]) == [(1, None, None), (2, None, None)]
    assert {(row["interval"], row["beats_baseline"]) for row in document["rows"]} == {(None, None)}


@pytest.mark.parametrize("way", ["declared", "one row"])
def test_a_plug_in_with_no_items_gets_no_verdict(way, monkeypatch):
    kind, count = type(documents.KIND), type(documents.KIND).count
    if way == "declared":
        monkeypatch.setattr(kind, "significance", ("none",))
    else:
        monkeypatch.setattr(kind, "count", lambda *given: count(*given).sum(axis=0, keepdims=True))
    scorer = documents.scorer()
    results = {str(wrong): scorer.score(documents.labels(range(wrong))) for wrong in (1, 70)}
    document = leaderboard(scorer, results)
    assert document["significance"] == "none"
    assert verdicts(document["rows"]) == [(1, None, None), (2, None, None)]
    with pytest.raises(InputError, match="no interval"):
        compare(*results.values())


def test_the_overall_ranking_heeds_units_and_goes_on_without_a_run():
    scores = [0.9, 0.58, 0.57, 0.4]
    entrants = [overall.Entrant(str(x), {"a": x, "b": x}, unit=0.01) for x in scores]
    replicates = {each: run(each.scores["a"]).replicates for each in entrants[1:]}
    document = overall.ranking(METRIC, entrants, replicates, ["a", "b"], "halves")
    assert document["significance"] == "halves"
    assert [row["group"] for row in document["rows"]] == [None, 1, 1, 2]


@pytest.mark.parametrize(("metric", "share"), [("Accuracy", 1), ("Macro F", 0.05)])
def test_equal_systems_are_seldom_split(metric, share):
    rates = simulation.split_rates(metric, share, 300, items=300)
    assert 0.02 < rates["split", 4] < 0.08
    assert rates["split", 2] < 0.08
    assert rates["untested", 2] == rates["untested", 4] == 0
