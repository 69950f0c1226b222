import pytest

from bakeoff.reports.comparison import items, verdicts
from scoring import File, compare, prepare
from scoring.leaderboards import contender
from scoring.ranking import Contender
from scoring.rubric import rubric_of
from tests.reports.documents import KIND, labels, scorer


def compared(kind, metric, first, second):
    pair = verdicts.Pair(rubric_of(kind), kind.metric(metric), first, second)
    return verdicts.compare(pair, "bootstrap")


def finding(first, second, metric="error_rate"):
    runs = {"One": first, "Two": second}.items()
    pair = [contender(name, scorer().score(labels(wrong)), metric) for name, wrong in runs]
    return compared(KIND, metric, *pair)


@pytest.mark.parametrize("metric", ["accuracy", "error_rate"])
def test_the_sentence_names_the_better_run_whichever_way_the_metric_runs(metric):
    worse, better = (scorer().score(labels(range(count))) for count in (50, 10))
    low, high = compare(better, worse, metric="accuracy").interval
    found = finding(range(50), range(10), metric)
    assert found.significant
    assert found.verdict.sentence == (
        f"Two is better than One by 0.200 in {KIND.metric(metric).label} (95% interval "
        f"{low:.3f} to {high:.3f}, p = 0.002), which is unlikely to be chance."
    )
    assert ("Error rate", "0.250", "0.050", "+0.200", -1) in found.scores


def test_a_small_lead_could_be_chance():
    found = finding(range(10), range(100, 111))
    assert not found.significant
    assert found.verdict.sentence.startswith("One is ahead of Two by 0.005")
    assert found.verdict.sentence.endswith("but that could be chance.")


def test_equal_scores_are_called_the_same():
    sentence = finding(range(10), range(10)).verdict.sentence
    assert "have the same Error rate" in sentence and "p = 1.000" in sentence


def test_a_lead_below_the_metrics_precision_is_not_shown_as_zero():
    made = prepare("segmentation", ["x y"] * 10_000)
    runs = {"One": ["x y"] * 10_000, "Two": ["xy"] + ["x y"] * 9_999}
    pair = [contender(name, made.score(run), "f") for name, run in runs.items()]
    found = compared(made.kind, "f", *pair)
    assert "by 0.0001 in F" in found.verdict.sentence
    assert found.others[0].sentence.endswith("By the 2005 rule, that is not significant.")


def test_an_undefined_metric_is_not_tested():
    run = Contender("One", {"accuracy": None, "macro_f": 0.5, "error_rate": None})
    found = compared(KIND, "accuracy", run, run)
    assert "undefined" in found.verdict.sentence and found.figure is None


def test_a_kind_that_cannot_show_items_has_them_listed_by_number():
    statistics = [scorer().score(labels(wrong)).statistics for wrong in ({0, 9}, {0, 3, 4})]
    counts, first, second = items.differing_items(
        KIND, KIND.metric("error_rate"), statistics, [None, None], None
    )
    assert [row[:2] for row in counts.rows] == [["Run A", 2], ["Run B", 1], ["Neither", 197]]
    assert first.rows == [["4", "0.005"], ["5", "0.005"]]
    assert second.rows == [["10", "0.005"]]


def test_items_are_shown_in_order_of_their_effect_on_the_score():
    made = prepare("segmentation", ["a b c", "d e f g", "h i"])
    runs = [["a b c", "d e f g", "hi"], ["ab c", "defg", "h i"]]
    files = [made.kind.join(run) for run in runs]
    parsed = [made.validator.read(File("run.txt", data))[0] for data in files]
    statistics = [made.score(run).statistics for run in runs]
    _, first, second = items.differing_items(
        made.kind, made.kind.metric("f"), statistics, parsed, made.gold
    )
    assert [example.label for example in first.items] == ["Sentence 2", "Sentence 1"]
    assert [example.label for example in second.items] == ["Sentence 3"]
