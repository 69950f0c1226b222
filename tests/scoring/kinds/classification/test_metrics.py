import json
import random
import tracemalloc

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, precision_recall_fscore_support

import scoring
from scoring import InputError
from scoring.kind import measured, totals_of
from scoring.registry import configure, get_kind
from tests.scoring.kinds.classification.support import prepare


def oracle(gold, run, classes, positive):
    def scores(labels, average):
        return precision_recall_fscore_support(
            gold, run, labels=labels, average=average, zero_division=0
        )

    macro, own = scores(classes, "macro"), scores([positive], "macro")
    return {
        "accuracy": accuracy_score(gold, run),
        "micro_f": scores(classes, "micro")[2],
        "weighted_f": scores(classes, "weighted")[2],
        **dict(zip(("macro_precision", "macro_recall", "macro_f"), macro, strict=False)),
        **dict(zip(("positive_precision", "positive_recall", "positive_f"), own, strict=False)),
    }


@pytest.mark.parametrize("seed", range(6))
def test_single_labels_score_as_in_scikit_learn_on_any_subset(seed):
    draw = random.Random(seed)
    gold = [draw.randrange(5) for _ in range(40)]
    run = [draw.choice([each, each, -1, draw.randrange(7)]) for each in gold]
    scorer = prepare(gold, classes=list(range(7)), positive=seed)
    result = scorer.score([None if each < 0 else each for each in run])
    assert result.metrics == pytest.approx(oracle(gold, run, sorted(set(gold)), seed))
    some = draw.choices(range(40), k=5)
    gold, run = [gold[at] for at in some], [run[at] for at in some]
    values = measured(scorer.kind, totals_of(result.statistics[some]))
    assert {name: each[0] for name, each in values.items()} == pytest.approx(
        oracle(gold, run, sorted(set(gold)), seed)
    )


@pytest.mark.parametrize("seed", range(6))
def test_sets_of_labels_score_as_in_scikit_learn(seed):
    draw = np.random.default_rng(seed)
    gold = draw.random((40, 6)) < [0.5, 0.3, 0.3, 0.1, 0.02, 0]
    run = gold ^ (draw.random(gold.shape) < 0.15)
    scorer = prepare(
        [*map(np.flatnonzero, gold)], multilabel=True, classes="0,1,2,3,4,5", positive=seed
    )
    expected = oracle(gold, run, np.flatnonzero(gold.any(axis=0)), seed)
    assert scorer.score([*map(np.flatnonzero, run)]).metrics == pytest.approx(expected)


def test_the_emoji_task_is_reproduced(real_data):
    folder = real_data / "emoji-es"
    expected = json.loads((folder / "expected.json").read_text())
    scorer = prepare(folder / "es_test.labels")
    assert scorer.notes == []
    for team, values in expected["metrics"].items():
        run, warnings = scorer.validator.read(scorer.as_run(folder / f"runs/{team}.txt"))
        by_class = values.pop("per_class")
        assert scorer.score_parsed(run).metrics == pytest.approx(values, abs=1e-9)
        rows = {name: row for name, *row in scorer.kind.analyse(run, scorer.gold)[0].rows}
        assert rows == {x: pytest.approx([*y.values()], abs=1e-9) for x, y in by_class.items()}
        assert warnings == []
    with pytest.raises(
        InputError, match=r"Lines in the file: 10001\. Items in the test set: 10000"
    ):
        scorer.score(folder / "runs/team08.txt")


def test_a_thousand_classes_make_no_dense_matrix():
    items, classes = 8000, 1000
    scorer = prepare([at % classes for at in range(items)])
    run = [at * 7 % classes for at in range(items)]
    scorer.score(run)
    tracemalloc.start()
    result = scorer.score(run)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < items * classes / 2
    assert result.statistics.nnz <= 5 * items
    assert len(scorer.signature) < 100


@pytest.mark.parametrize(("positive", "offered"), [(0, True), ("yes", True), ("", False)])
def test_positive_metrics_follow_the_option_before_there_is_data(positive, offered):
    kind = configure(get_kind("classification"), {"positive": positive})
    assert ("positive_f" in [metric.name for metric in kind.metrics]) is offered


def test_runs_are_compared_and_ranked_above_the_baseline():
    gold = list("aabc" * 25)
    scorer = prepare(gold, training=list("abbd"))
    good, poor = scorer.score(gold[:90] + ["d"] * 10), scorer.score(gold[:40] + ["a"] * 60)
    assert scoring.compare(good, poor).p_value < 0.05
    rows = scoring.leaderboard(scorer, {"poor": poor, "good": good})["rows"]
    accuracies = [(row["name"], row["metrics"]["accuracy"]) for row in rows]
    assert accuracies == [("good", 0.9), ("poor", 0.7), ("baseline", 0.25)]


def test_a_recall_that_can_be_gamed_does_not_rank():
    with pytest.raises(InputError, match="full recall"):
        scoring.leaderboard(prepare(list("ab"), positive="a"), {}, metric="positive_recall")
