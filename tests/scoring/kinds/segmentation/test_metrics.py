import math
import random
import sys
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import leaderboard
from tests.scoring.kinds.segmentation.samples import (
    GOLD,
    RUN,
    TRAINING,
    counts,
    file,
    prepared,
    score,
)


def test_every_metric_of_a_small_run():
    assert score(RUN, training=TRAINING).metrics == pytest.approx(
        {"recall": 4 / 5, "precision": 4 / 6, "f": 8 / 11}
        | {"oov_rate": 2 / 5, "oov_recall": 1, "iv_recall": 2 / 3}
        | {"cr": 2 * math.sqrt(4 / 5 * 1 / 5 / 5), "cp": 2 * math.sqrt(4 / 6 * 2 / 6 / 5)}
        | {"gold_words": 5, "system_words": 6, "correct": 4, "oov_words": 2, "oov_correct": 2}
    )


def test_position_counts():
    result = score("甲乙 甲 乙", "甲 乙 甲乙")
    assert (counts(result), result.metrics["f"]) == ((0, 3, 3), 0)


def test_without_training_there_is_no_baseline_and_no_vocabulary_metric():
    scorer = prepared()
    metrics = scorer.score(file(RUN)).metrics
    undefined = {name for name, value in metrics.items() if value is None}
    assert undefined == {"oov_rate", "oov_recall", "iv_recall", "oov_words", "oov_correct"}
    assert list(scorer.reference_runs()) == ["topline"]


def test_recall_on_a_class_with_no_words_is_null():
    assert score(RUN, training=GOLD).metrics["oov_recall"] is None
    assert score(RUN, training=GOLD).metrics["oov_rate"] == 0
    assert score(RUN, training="别的").metrics["iv_recall"] is None


def test_baseline_and_topline_take_the_longest_word_from_the_left():
    scorer = prepared("研究 生命 起源\n研究生 𠮷\n", training="研究\n研究生\n生命\n起源地\n")
    runs = {role: run.data.decode() for role, run in scorer.reference_runs().items()}
    assert runs == {
        "baseline": "研究生 命 起 源\n研究生 𠮷\n",
        "topline": "研究生 命 起源\n研究生 𠮷\n",
    }
    assert [row["role"] for row in leaderboard(scorer, {})["rows"]] == ["topline", "baseline"]


def test_the_topline_finds_very_long_words():
    gold = f"{'ab' * 50} ab {'ac' * 50}\n"
    assert prepared(gold).reference_runs()["topline"].data.decode() == gold


def test_all_white_space_separates_words_and_nothing_else_does():
    spaces = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]
    text = "".join(f"甲、\U00013000\U00020020{space}" for space in spaces)
    assert score(text, text).metrics["gold_words"] == len(spaces)


def spans(words):
    return set(pairwise(accumulate(map(len, words), initial=0)))


# Each character, whether the gold breaks after it, and whether the run does.
sentences = st.lists(
    st.tuples(st.sampled_from("甲乙a𠮷"), st.booleans(), st.booleans()), min_size=1
)


@given(st.lists(sentences, min_size=1, max_size=6))
def test_counts_are_those_of_a_plain_comparison_of_spans(text):
    gold, run = (
        ["".join(each[0] + " " * each[column] for each in sentence) for sentence in text]
        for column in (1, 2)
    )
    pairs = [
        (spans(one.split()), spans(other.split())) for one, other in zip(gold, run, strict=True)
    ]
    statistics = score("\n".join(run), "\n".join(gold)).statistics
    assert statistics[:, :3].tolist() == [[len(g), len(r), len(g & r)] for g, r in pairs]


def random_words(count):
    chance = random.Random(0)
    alphabet = [chr(code) for code in range(0x4E00, 0x4F00)]
    return ["".join(chance.choices(alphabet, k=chance.randint(1, 3))) for _ in range(count)]


@pytest.mark.parametrize("per_line", [7, 300, 60_000])
def test_changes_cost_the_same_however_long_the_lines(per_line):
    gold = random_words(60_000)
    run = list(gold)
    replaced, dropped = range(3, len(run), 1400), range(703, len(run), 1400)
    for index in replaced:
        run[index] = "[UNK]"
    for index in dropped:
        run[index] = ""

    def text(words):
        return "\n".join(" ".join(words[at : at + per_line]) for at in range(0, 60_000, per_line))

    omitted = sum(len(gold[index]) for index in dropped)
    assert counts(score(text(run), text(gold))) == (
        60_000 - len(replaced) - len(dropped),
        60_000,
        60_000 - len(dropped) + omitted,
    )


def test_a_long_stretch_left_out_of_an_enormous_line_costs_only_itself():
    gold = random_words(200_000)
    run = ["?" * len(gold[0]), *gold[1:5000], *gold[6500:-1], "?" * len(gold[-1])]
    assert counts(score(" ".join(run), " ".join(gold)))[0] == 200_000 - 1502


@pytest.mark.parametrize("unit", ["一 一一 ", "我们 喜欢 北京 "])
def test_changes_in_an_enormous_repetitive_line_stay_where_they_are(unit):
    gold = unit * 40_000
    run = (unit * 999 + "X" + unit[1:]) * 40
    words = len(gold.split())
    assert counts(score(run, gold)) == (words - 40, words, words)
