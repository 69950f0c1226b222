import random

import numpy as np
import pytest
from seqeval import metrics, scheme

from scoring import compare, leaderboard, prepare
from scoring.kind import totals_of
from scoring.registry import configure, get_kind, parse_options
from tests.scoring.kinds.tagging.samples import GOLD, RUN, TOKENS, TRAINING, columns, file, prepared

SCHEMES = {"BI": scheme.IOB2, "BIES": scheme.IOBES, "BILU": scheme.BILOU}


def drawn(stream, lengths, prefixes, types):
    tags = [f"{prefix}-{type}" for prefix in prefixes for type in types]
    tags += ["O"] * (len(tags) // 2)
    return [stream.choices(tags, k=length) for length in lengths]


def noisy(stream, gold, prefixes, types):
    other = drawn(stream, map(len, gold), prefixes, types)
    return [
        [one if stream.random() < 0.7 else two for one, two in zip(*pair, strict=True)]
        for pair in zip(gold, other, strict=True)
    ]


def as_bioes(sentences):
    return [[{"L": "E", "U": "S"}.get(tag[0], tag[0]) + tag[1:] for tag in s] for s in sentences]


@pytest.mark.parametrize("prefixes", SCHEMES)
@pytest.mark.parametrize("rules", ["conlleval", "strict"])
def test_scores_equal_seqevals(prefixes, rules):
    for seed in range(6):
        stream = random.Random(seed)
        lengths = [stream.randint(1, 9) for _ in range(30)]
        gold = drawn(stream, lengths, prefixes, ["A", "creative-work"])
        run = noisy(stream, gold, prefixes, ["A", "creative-work", "NEW", "OTHER"])
        found = prepare("tagging", gold, options={"scheme": rules}).score(run).metrics
        settings = {"mode": "strict", "scheme": SCHEMES[prefixes]}
        if rules == "conlleval":  # seqeval's default mode does not know L and U.
            gold, run, settings = as_bioes(gold), as_bioes(run), {}
        report = metrics.classification_report(
            gold, run, output_dict=True, zero_division=0, **settings
        )
        micro = report["micro avg"]
        wanted = {
            "precision": micro["precision"],
            "recall": micro["recall"],
            "f": micro["f1-score"],
            "gold_entities": micro["support"],
            "macro_f": report["macro avg"]["f1-score"],
            "token_accuracy": metrics.accuracy_score(gold, run),
        }
        assert {name: found[name] for name in wanted} == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("count", [3, 200])
def test_some_rows_score_as_those_sentences_alone(count):
    stream, types = random.Random(count), [f"T{n}" for n in range(count)]
    gold = drawn(stream, [8] * 60, "BI", types)
    run = noisy(stream, gold, "BI", [*types, "NEW"])
    scorer = prepare("tagging", gold)
    result = scorer.score(run)
    assert isinstance(result.statistics, np.ndarray) == (count == 3)
    part = scorer.kind.summarise(result.statistics[10:25])
    assert part == pytest.approx(prepare("tagging", gold[10:25]).score(run[10:25]).metrics)
    assert totals_of(result.statistics).shape == totals_of(scorer.score(gold).statistics).shape
    assert compare(scorer.score(gold), result, metric="macro_f").p_value < 0.05


def test_recall_is_split_by_the_entities_of_the_training_data():
    found = prepared(training=file(TRAINING)).score(RUN).metrics
    assert (found["iv_recall"], found["oov_recall"], found["oov_rate"]) == (1 / 2, 1 / 3, 3 / 5)
    untrained = prepared().score(RUN).metrics
    assert untrained["iv_recall"] is untrained["oov_recall"] is untrained["oov_rate"] is None


def test_the_baseline_takes_the_longest_match_and_the_commonest_type():
    scorer = prepared(training=file(TRAINING))
    runs = scorer.reference_runs()
    tags = scorer.validator.read(runs["baseline"])[0].tags.written()
    assert [tag for tag in tags if tag != "O"] == ["B-LOC", "I-LOC", "B-PER"]
    assert scorer.score(runs["topline"]).metrics["f"] == 1


@pytest.mark.parametrize("tags", ["B-X I-X L-X U-Y O", "B_X M_X E_X S_Y O", "B I I B O"])
def test_the_topline_spells_tags_as_the_gold_does(tags):
    scorer = prepare("tagging", [list(zip("abcde", tags.split(), strict=True))])
    assert scorer.score(scorer.reference_runs()["topline"]).metrics["token_accuracy"] == 1


def test_parts_of_speech_rank_by_accuracy():
    gold = [[("the", "DET"), ("cat", "NOUN"), ("sat", "VERB")], [("dogs", "NOUN")]]
    scorer = prepare("tagging", gold, training=[[("the", "DET"), ("a", "NOUN"), ("b", "NOUN")]])
    result = scorer.score(["DET NOUN NOUN", "X"])
    assert scorer.kind.ranking_metric == "token_accuracy"
    assert scorer.signature.startswith("tagging|prefixes:none|data:")
    wanted = {"token_accuracy": 0.5, "macro_f": 0.375, "oov_recall": 1 / 3, "iv_recall": 1}
    assert {name: result.metrics[name] for name in wanted} == pytest.approx(wanted)
    assert scorer.score(scorer.reference_runs()["baseline"]).metrics["token_accuracy"] == 0.75
    assert leaderboard(scorer, {"run": result})["metric"] == "token_accuracy"
    assert configure(get_kind("tagging"), {}).ranking_metric == "f"


def test_a_run_in_bioes_finds_the_entities_of_a_gold_in_bio():
    run = ["B-PER E-PER O B-LOC E-LOC O", "O O O O S-LOC", "O S-ORG O O S-PER O"]
    result = prepared(options={"scheme": "strict"}).score(run)
    assert result.metrics["f"] == 1
    assert "lowers token accuracy" in result.warnings[0]


def test_what_is_public_holds_no_tag_of_the_gold():
    scorer = prepared(columns(GOLD).replace("ORG", "SECRET"), training=file(TRAINING))
    assert scorer.dataset.input.decode() == "".join("\n".join(each) + "\n\n" for each in TOKENS)
    options = scorer.dataset.options
    assert options["types"] == "LOC ORG PER"
    assert dict(parse_options(scorer.kind, options)) == options
    run = scorer.validator.read(file(columns(RUN)))[0]
    assert scorer.validator.preview(run, 1) == [{"Tags": " ".join(RUN[0])}]
