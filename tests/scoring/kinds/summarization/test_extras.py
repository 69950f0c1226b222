import json
import random
from collections import Counter

import numpy as np
import pytest

from scoring import InputError
from scoring.kinds.summarization import rouge
from scoring.registry import check_ranking, configure, get_kind, parse_options
from tests.scoring.kinds.summarization.support import file, jsonl, prepare, random_text, rouge_score

KIND = get_kind("summarization")


def units(words):
    pairs = [(first, second) for at, first in enumerate(words) for second in words[at + 1 : at + 6]]
    return Counter(pairs + words[:-1])


def test_the_expected_means_are_reproduced(real_data):
    folder = real_data / "realsumm"
    scorer = prepare(folder / "references.jsonl", extra="3,4,SU4")
    for name, expected in json.loads((folder / "expected-more.json").read_text())[
        "defaults"
    ].items():
        metrics = scorer.score(folder / "runs" / f"{name}.jsonl").metrics
        for key, value in expected.items():
            assert metrics[key] == pytest.approx(value, abs=2e-5 if "SU4" in key else 1e-9)


def test_3_and_4_are_rouge_scores_and_change_no_other_variant(monkeypatch):
    monkeypatch.setattr(rouge, "_BATCH_TOKENS", 200)
    rng = random.Random(0)
    references = [[random_text(rng, 3, 3, 6) for _ in range(rng.randint(1, 3))] for _ in range(60)]
    summaries = ["", *(random_text(rng, 4, 3, 6) for _ in references[1:])]
    ours = prepare(references, extra="3,4").score(summaries).statistics
    scores = map(rouge_score(variants=("rouge3", "rouge4")).score_multi, references, summaries)
    np.testing.assert_array_equal(ours[:, 12:-1], [[*x["rouge3"], *x["rouge4"]] for x in scores])
    plain = prepare(references).score(summaries).statistics
    np.testing.assert_array_equal(ours[:, :12], plain[:, :-1])


def test_su4_follows_its_definition_when_pooled_and_cut():
    rng = random.Random(1)
    references = [[random_text(rng, 4, 3, 5) for _ in range(2)] for _ in range(60)]
    summaries = ["", "w1", *(random_text(rng, 6, 3, 6) for _ in references[2:])]
    scorer = prepare(references, extra="SU4", references="pooled", max_words=9)
    rows = scorer.score(summaries).statistics
    for row, texts, summary in zip(rows, references, summaries, strict=True):
        given, wanted = units(summary.split()[:9]), [units(text.split()) for text in texts]
        hits = sum((given & each).total() for each in wanted)
        sizes = 2 * given.total(), sum(each.total() for each in wanted)
        assert row[12:14].tolist() == [hits / max(size, 1) for size in sizes]


@pytest.mark.parametrize("options", [{}, {"extra": ""}, {"extra": None}, {"extra": "none"}])
def test_left_unset_it_leaves_no_trace(options):
    assert "extra" not in parse_options(KIND, options).model_dump(mode="json")
    scorer = prepare(["Rain fell."], **options)
    settings = "max_words:none|references:best|sentences:newline|stem:false|tokenizer:ascii"
    assert scorer.signature.startswith(f"summarization|{settings}|data:")
    assert scorer.kind is KIND
    assert len(KIND.metrics) == 12


@pytest.mark.parametrize("typed", ["3,SU4", "su4, 3", ["SU4", 3, 3], "ROUGE-3 rougeSU4"])
def test_equal_choices_have_one_signature(typed):
    scorer = prepare(["Rain fell."], extra=typed)
    assert "|extra:3,SU4|" in scorer.signature
    labels = [metric.label for metric in scorer.kind.metrics if metric.headline]
    assert labels[4:] == ["ROUGE-3", "ROUGE-SU4"]


def test_an_unknown_variant_is_refused():
    with pytest.raises(InputError, match="extra cannot be “3,5”: Choose any of 3, 4 and SU4"):
        prepare(["Rain fell."], extra="3,5")


@pytest.mark.parametrize("metric", ["rouge3_recall", "rouge4_recall", "rougeSU4_recall"])
def test_ranking_by_a_new_recall_needs_a_limit(metric):
    options = {"extra": "3,4,SU4"}
    kind = configure(KIND, options)
    check_ranking(kind, metric, "bootstrap", options | {"max_words": 100})
    with pytest.raises(InputError, match="max_words"):
        check_ranking(kind, metric, "bootstrap", options)


def test_items_go_by_their_ids():
    scorer = prepare(file(jsonl({"id": "b", "text": "Rain."}, {"id": "a", "text": "Snow."})))
    assert scorer.kind.item_ids(scorer.gold) == ["b", "a"]
