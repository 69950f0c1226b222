import numpy as np
import pytest
import sacrebleu

from scoring import Metric
from scoring.programs import parts
from scoring.programs.outcome import Outcome
from scoring.significance import bootstrap

COUNT = 400
RIGHT = np.random.RandomState(0).random_sample(COUNT) < 0.8
CATEGORIES = ["small"] * 10 + [""] * 90 + ["large"] * 300
FAILED = Outcome(failure="It ended with an error.")


def accuracy(rows):
    return RIGHT[rows].mean()


def printed(rows, digits=4, **scorers):
    scores = {name: round(float(score(rows)), digits) for name, score in scorers.items()}
    return Outcome(scores, dict.fromkeys(scores, 10.0**-digits))


def assess(count=COUNT, categories=(), edit=list, digits=4, **scorers):
    plan = parts.plan(count, categories)
    whole = printed(np.arange(count), digits, **scorers)
    outcomes = edit([printed(part.rows, digits, **scorers) for part in plan])
    return parts.assess([Metric(name, name, "") for name in scorers], whole, plan, outcomes)


def test_the_plan_has_halves_then_categories_then_their_halves():
    plan = parts.plan(COUNT, CATEGORIES)
    assert [(part.category, part.half, len(part.rows)) for part in plan] == [
        *(("", at, 200) for at in range(20)),
        *[("large", None, 300), ("small", None, 10)],
        *(("large", at, 150) for at in range(20)),
    ]
    assert all(CATEGORIES[row] == part.category for part in plan[20:] for row in part.rows)


def test_an_interval_is_about_the_usual_one():
    found = assess(categories=CATEGORIES, acc=accuracy)
    low, high = bootstrap.interval(found.replicates["acc"])
    assert high - low == pytest.approx(4 * np.sqrt(0.16 / COUNT), rel=0.35)
    (large, its_own), small = found.categories
    assert large == {"acc": round(RIGHT[100:].mean(), 4)}
    assert its_own["acc"].mean() == pytest.approx(large["acc"])
    assert small == ({"acc": RIGHT[:10].mean()}, {})
    assert (found.units, found.doubts) == ({"acc": 1e-4}, [])


@pytest.mark.parametrize(
    ("done", "has_interval", "scored"),
    [(0, False, 0), (19, False, 0), (21, True, 1), (41, True, 2)],
)
def test_the_first_parts_give_what_they_can(done, has_interval, scored):
    found = assess(categories=CATEGORIES, edit=lambda all: all[:done], acc=accuracy)
    assert bool(found.replicates) is has_interval
    assert [own["acc"] is not None for own, _ in found.categories] == [scored > 0, scored > 1]
    assert [own for _, own in found.categories] == [{}, {}]
    assert found.doubts == []


def test_a_failed_half_takes_the_intervals_and_leaves_the_categories_scores():
    found = assess(categories=CATEGORIES, edit=lambda all: [FAILED, *all[1:]], acc=accuracy)
    assert found.replicates == {}
    assert all(own["acc"] for own, _ in found.categories)
    (doubt,) = found.doubts
    assert FAILED.failure in doubt


@pytest.mark.parametrize("at", [20, 30])
def test_a_failure_in_a_category_stays_there(at):
    found = assess(
        categories=CATEGORIES, edit=lambda all: [*all[:at], FAILED, *all[at + 1 :]], acc=accuracy
    )
    scores, replicates = found.categories[0]
    assert (scores["acc"] is None, replicates) == (at == 20, {})
    assert list(found.replicates) == ["acc"]
    (doubt,) = found.doubts
    assert "“large”" in doubt


@pytest.mark.parametrize(
    "odd",
    [
        lambda rows: RIGHT[rows].sum(),
        lambda rows: -np.count_nonzero(rows % 50 == 0),
        lambda rows: len(rows) * 1e-3,
        lambda rows: accuracy(rows) * (len(rows) == COUNT),
        lambda rows: 1000 - len(rows),
    ],
)
def test_a_score_that_changes_with_the_size_loses_only_its_own_interval(odd):
    found = assess(acc=accuracy, odd=odd)
    assert list(found.replicates) == ["acc"]
    (doubt,) = found.doubts
    assert "“odd” has no interval" in doubt


def test_a_score_that_a_half_lacks_loses_only_its_own_interval():
    def edit(outcomes):
        return [printed(np.arange(200), acc=accuracy), *outcomes[1:]]

    found = assess(edit=edit, acc=accuracy, other=accuracy)
    assert (list(found.replicates), len(found.doubts)) == (["acc"], 1)


@pytest.mark.parametrize("known", [1, 0.7, 0])
@pytest.mark.parametrize("counts_absent", [False, True])
def test_macro_f_with_many_rare_classes_keeps_its_interval(known, counts_absent):
    random, shares = np.random.RandomState(0), 1 / np.arange(1, 101)
    gold = random.choice(100, COUNT, p=shares / shares.sum())
    run = np.where(random.random_sample(COUNT) < known, gold, 0)

    def macro_f(rows):
        ours, theirs = gold[rows], run[rows]
        sizes = np.bincount([*ours, *theirs], minlength=100)
        each = 2 * np.bincount(ours[ours == theirs], minlength=100) / np.maximum(sizes, 1)
        return each.mean() if counts_absent else each[sizes > 0].mean()

    found = assess(f=macro_f)
    assert (list(found.replicates), found.doubts) == (["f"], [])


def test_bleu_on_a_few_sentences_keeps_its_interval():
    random = np.random.RandomState(0)
    gold = random.randint(50, size=(30, 12))
    run = np.where(random.random_sample(gold.shape) < 0.5, gold, 99)

    def bleu(rows):
        ours, theirs = ([" ".join(map(str, line)) for line in side[rows]] for side in (gold, run))
        return sacrebleu.corpus_bleu(theirs, [ours]).score

    assert list(assess(30, bleu=bleu).replicates) == ["bleu"]


@pytest.mark.parametrize("score", [0, 1, 100])
def test_a_perfect_or_empty_run_raises_no_doubt(score):
    found = assess(digits=1, acc=lambda rows: score)
    assert (bootstrap.interval(found.replicates["acc"]), found.doubts) == ((score, score), [])


def test_too_few_items_give_no_interval():
    found = assess(9, acc=accuracy)
    assert (parts.plan(9), found.replicates) == ([], {})
    assert "fewer than 10 items" in found.doubts[0]


def test_too_few_digits_are_a_doubt_that_keeps_the_interval():
    found = assess(digits=1, acc=accuracy)
    assert list(found.replicates) == ["acc"]
    assert "in steps of 0.1" in found.doubts[0]


def test_a_trial_foresees_the_doubts_from_one_half():
    def doubts(digits, half=None, count=COUNT, **scorers):
        whole, own = (printed(np.arange(size), digits, **scorers) for size in (COUNT, 200))
        metrics = [Metric(name, name, "") for name in scorers]
        return " ".join(parts.trial_doubts(metrics, count, whole, half or own))

    assert doubts(4, acc=accuracy) == ""
    assert "more digits" in doubts(1, acc=accuracy)
    assert "may be a count" in doubts(4, right=lambda rows: RIGHT[rows].sum())
    assert FAILED.failure in doubts(4, FAILED, acc=accuracy)
    assert "fewer than 10" in doubts(4, count=5, acc=accuracy)
