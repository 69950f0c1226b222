import doctest
import json
import re
from pathlib import Path

import pytest

import scoring
from scoring import InputError, compare, leaderboard, prepare

DOCS = Path(__file__).parents[2] / "docs"
RIGHT, WRONG = "火车 准时 到达", "火 车准 时到 达"


@pytest.fixture(scope="module")
def scorer():
    return prepare("segmentation", [RIGHT] * 100, training=["火车 到达"])


def right_on(scorer, sentences):
    return scorer.score([RIGHT] * sentences + [WRONG] * (100 - sentences))


def test_a_clear_gain_is_significant_and_its_interval_holds_it(scorer):
    better, worse = right_on(scorer, 90), right_on(scorer, 70)
    gain, loss = compare(better, worse, metric="recall"), compare(worse, better, metric="recall")
    assert gain.difference == pytest.approx(0.2) == -loss.difference
    # Two standard errors of 20 sentences in 100 are 0.08.
    assert gain.interval == pytest.approx((0.12, 0.28), abs=0.015)
    assert gain.p_value == loss.p_value == 2 / 1001
    assert gain.significant


def test_a_gain_on_one_sentence_is_not_significant(scorer):
    assert not compare(right_on(scorer, 71), right_on(scorer, 70)).significant


def test_a_run_does_not_differ_from_its_copy(scorer):
    assert compare(right_on(scorer, 70), right_on(scorer, 70)) == scoring.Comparison(0, (0, 0), 1)


def test_a_leaderboard_is_plain_json_with_references_in_their_place(scorer):
    board = leaderboard(scorer, {"poor": right_on(scorer, 10), "good": right_on(scorer, 90)})
    assert json.loads(json.dumps(board, allow_nan=False)) == board
    assert (board["metric"], board["significance"]) == ("f", "binomial")
    assert [(row["name"], row["role"], row["beats_baseline"]) for row in board["rows"]] == [
        ("topline", "topline", None),
        ("good", "run", True),
        ("baseline", "baseline", None),
        ("poor", "run", False),
    ]


def test_results_from_other_data_are_refused(scorer):
    other = right_on(prepare("segmentation", [RIGHT] * 100), 50)
    with pytest.raises(InputError, match="different data"):
        compare(right_on(scorer, 50), other)
    with pytest.raises(InputError, match="different data"):
        leaderboard(scorer, {"other": other})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"metric": "bleu"}, "cannot be ranked by “bleu”"),
        ({"metric": "gold_words"}, "cannot be ranked by “gold_words”"),
        ({"significance": "t-test"}, "“t-test” is not a significance method"),
    ],
)
def test_a_ranking_that_the_kind_does_not_offer_is_refused(scorer, settings, message):
    with pytest.raises(InputError, match=message):
        leaderboard(scorer, {}, **settings)


def test_a_metric_that_the_data_leaves_undefined_cannot_be_compared():
    result = prepare("segmentation", [RIGHT]).score([RIGHT])
    with pytest.raises(InputError, match="cannot rank runs by “oov_recall”"):
        compare(result, result, metric="oov_recall")


def test_the_examples_in_the_docs_run_as_shown():
    outcome = doctest.testfile(str(DOCS / "library.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_every_public_name_exists_and_is_documented():
    documented = re.findall(r"`(?:scoring\.)?(\w+)", (DOCS / "library.md").read_text("utf-8"))
    assert set(scoring.__all__) <= set(documented) & set(vars(scoring))
