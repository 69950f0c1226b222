import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.kinds.summarization import matching, rouge, vocabulary
from tests.scoring.kinds.summarization.support import (
    assert_same_as_rouge_score,
    prepare,
    random_text,
    score,
)


@pytest.mark.parametrize(
    ("reference", "summary", "expected"),
    [
        (
            "we enjoyed seeing the play",
            "we truly enjoyed seeing the play",
            {"rouge1_recall": 1, "rouge1_precision": 5 / 6, "rougeL_recall": 1}
            | {"rougeL_precision": 5 / 6, "rouge2_recall": 3 / 4, "rouge2_precision": 3 / 5},
        ),
        ("rain fell today", "rain rain rain rain", {"rouge1_precision": 1 / 4}),
        ("今天下雨", "今天下雨", dict.fromkeys(rouge.columns(), 1)),
        ("cats sleep\ndogs bark", "dogs bark\ncats sleep", {"rougeL_f": 0.5, "rougeLsum_f": 1}),
        ("the mayor opened the bridge", "the <unk> opened the bridge", {"rouge1_f": 0.8}),
        (["bus red big", "big red bus"], "big red bus", dict.fromkeys(rouge.columns(), 1)),
        (["big red bus", "bus red big"], "big red bus", dict.fromkeys(rouge.columns(), 1)),
        ("go home", "go" + " on" * 1500, {"rougeL_recall": 0.5}),
        ("go", "go", {"rouge1_f": 1, "rouge2_f": 0}),
        ("go home", "", dict.fromkeys(rouge.columns(), 0)),
    ],
    ids=range(10),
)
def test_worked_examples_have_their_right_values(reference, summary, expected):
    metrics = score(reference, summary)
    assert {name: metrics[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("documents", "types", "sentences", "words"),
    [(300, 3, 3, 6), (150, 12, 4, 20), (25, 6, 2, 70), (5, 30, 2, 200)],
)
def test_random_texts_score_as_in_rouge_score(documents, types, sentences, words):
    rng = random.Random(types)
    references = [
        [random_text(rng, types, sentences, words) for _ in range(rng.randint(1, 3))]
        for _ in range(documents)
    ]
    summaries = [random_text(rng, types + 2, sentences, words) for _ in range(documents)]
    assert_same_as_rouge_score(references, summaries)


@pytest.mark.parametrize(("reference", "summary"), [(63, 90), (64, 90), (65, 90), (20, 600)])
def test_sentences_at_the_edge_of_a_machine_word_score_as_in_rouge_score(reference, summary):
    rng = random.Random(reference)
    references = [" ".join(rng.choices("abcdef", k=reference)) for _ in range(8)]
    summaries = [" ".join(rng.choices("abcdefg", k=summary)) + "\nf e x d" for _ in range(8)]
    assert_same_as_rouge_score(references, summaries)


def test_scores_do_not_depend_on_how_the_work_is_divided(monkeypatch):
    monkeypatch.setattr(rouge, "_BATCH_TOKENS", 50)
    monkeypatch.setattr(matching, "_MASKS", 7)
    monkeypatch.setattr(vocabulary, "_CHUNK", 3)
    rng = random.Random(0)
    texts = [random_text(rng, 6, 4, 8).replace("\n", "\n" + " " * 9 + "\n") for _ in range(80)]
    assert_same_as_rouge_score(texts[:40], texts[40:])


def test_words_that_collide_or_begin_alike_are_told_apart(monkeypatch):
    monkeypatch.setattr(vocabulary, "_SCATTER", np.uint64(0))
    monkeypatch.setattr(vocabulary, "_CHUNK", 10)
    rng = random.Random(0)
    words = ["a" * length + end for length in (6, 7, 8, 14, 15, 16, 17) for end in "ab"]
    texts = [" ".join(rng.choices(words, k=12)) for _ in range(80)]
    assert_same_as_rouge_score(texts[:40], texts[40:])


WORDS = st.sampled_from(["run", "Runs", "running", "dying", "dies", "İ", "K", "é", "42", "EOT"])
TEXTS = st.lists(WORDS | st.sampled_from(" \n\r.\x85") | st.text(max_size=3), max_size=25).map(
    "".join
)


@given(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4), st.booleans())
def test_any_characters_are_tokenized_as_in_rouge_score(pairs, stem):
    references, summaries = zip(*pairs, strict=True)
    assert_same_as_rouge_score([f"run {text}" for text in references], summaries, stem)


def test_pooled_references_sum_hits_and_lengths():
    metrics = score(["a b c d", "a x"], "a b y", references="pooled")
    assert metrics["rouge1_recall"] == pytest.approx(3 / 6)
    assert metrics["rouge1_precision"] == pytest.approx(3 / 6)
    assert metrics["rouge2_recall"] == pytest.approx(1 / 4)


def test_max_words_cuts_the_summary_and_not_the_reference():
    metrics = prepare(["a b c d", "e f"], max_words="2").score(["a\nb c d", "e"]).metrics
    assert metrics["rouge1_precision"] == 1
    assert metrics["rouge1_recall"] == metrics["rougeLsum_recall"] == 0.5


def test_under_automatic_sentences_line_breaks_gain_nothing():
    assert score("one two three", "three\ntwo\none")["rougeLsum_f"] == 1
    assert score("one two three", "three\ntwo\none", sentences="auto")["rougeLsum_f"] == 1 / 3
    assert (
        score("Cats nap. Dogs bark.", "Dogs bark. Cats nap.", sentences="auto")["rougeLsum_f"] == 1
    )


@pytest.mark.parametrize("unit", ["the cat ", "the\ncat\n", "x"])
def test_one_enormous_summary_is_scored(unit):
    metrics = score("the cat sat\non the mat", unit * 200_000 + " sat on the mat", stem=True)
    assert metrics["rougeL_recall"] == (4 / 6 if unit == "x" else 1)


def test_a_shared_scorer_gives_what_a_fresh_one_does():
    rng = random.Random(0)
    references = [random_text(rng, 20, 3, 10) for _ in range(50)]
    runs = [[random_text(rng, 90, 3, 10) for _ in range(50)] for _ in range(8)]
    shared = prepare(references, stem=True)
    with ThreadPoolExecutor(4) as pool:
        together = [result.metrics for result in pool.map(shared.score, runs)]
    assert together == [prepare(references, stem=True).score(run).metrics for run in runs]
