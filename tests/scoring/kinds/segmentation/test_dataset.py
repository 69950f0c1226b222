import re

import pytest

from scoring import InputError
from tests.scoring.kinds.segmentation.samples import GOLD, INPUT, TRAINING, each_form, prepared

WORDS = ["我们", "喜欢", "今天", "北", "京"]


def test_a_dataset_holds_the_bare_input_the_gold_and_the_vocabulary():
    scorer = prepared(training=TRAINING)
    assert (scorer.dataset.input.decode(), scorer.dataset.gold.decode()) == (INPUT, GOLD)
    assert scorer.dataset.training.decode().split() == sorted(WORDS)
    assert scorer.notes == []


@each_form
def test_any_form_of_gold_and_training_gives_the_same_dataset(form):
    clean = prepared(training=TRAINING).dataset
    for others in ({}, {"input": INPUT}):
        scorer = prepared(form(GOLD), training=form(TRAINING), **others)
        assert (scorer.dataset, scorer.notes) == (clean, [])


def test_legacy_files_give_the_same_dataset_and_say_how_they_were_read():
    scorer = prepared(
        GOLD.encode("gbk"), input=INPUT.encode("gbk"), training=TRAINING.encode("gbk")
    )
    assert scorer.dataset == prepared(training=TRAINING).dataset
    assert sorted(note.split(":")[0] for note in scorer.notes) == ["gold", "input", "training"]
    assert all("GB18030" in note for note in scorer.notes)


@pytest.mark.parametrize("header", ["", "Word\tFrequency\n"])
@pytest.mark.parametrize(
    "entry",
    [
        "{}",
        "{} 12",
        "{}\t1,200",
        "{} 0.5",
        "{} 3 n",
        "{} n 3",
        "  12 {}",
        "{},12",
        '"{}";12',
        "{}\tnr",
        '"{}","12"',
        '"{}"\t"12"\t"n"',
        '"{}"',
        "{},12,n",
        "{},n,12",
        "{}\t名词",
    ],
)
def test_any_word_list_gives_the_vocabulary_of_its_corpus(header, entry):
    training = header + "".join(entry.format(word) + "\n" for word in WORDS)
    assert prepared(training=training).dataset == prepared(training=TRAINING).dataset


def test_a_list_of_counts_may_hold_numbers_and_bare_words():
    scorer = prepared(training="2005 7\n我们 3\n, 9\n北京\n")
    assert scorer.dataset.training.decode().split() == [",", "2005", "北京", "我们"]
    assert "“2005 7” gives the word “2005”" in scorer.notes[0]


@pytest.mark.parametrize(
    "training",
    [
        "共 3\n他 有 5\n我们 喜欢 北京\n",
        "1,200\n3:1\n我们\n1/2\n北京\n",
        "good day\nwe go\n",
        "，\n,\n/\n|\n_\n",
    ],
)
def test_numbers_and_marks_that_are_words_stay_in_the_vocabulary(training):
    assert set(prepared(training=training).dataset.training.decode().split()) == set(
        training.split()
    )


@pytest.mark.parametrize(
    "training",
    [
        "我们/r 喜欢/v 今天/t\n[北/f 京/j]ns\n",
        "我们|喜欢|今天\n北|京\n",
        "我们/ 喜欢/ 今天\n北/ 京\n",
    ],
)
def test_a_marked_training_corpus_is_read_with_a_note(training):
    scorer = prepared(training=training)
    assert scorer.dataset == prepared(training=TRAINING).dataset
    assert "marked with" in scorer.notes[0]


def test_training_that_is_not_segmented_is_pointed_out():
    [note] = prepared(GOLD * 20, training=INPUT).notes
    assert note.startswith("training: Most of the gold's words (100%)")


def test_gold_that_is_only_mostly_tagged_needs_an_input_to_tell_tags_from_text():
    gold = re.sub(r"\S+", r"\g<0>/n", GOLD)
    assert prepared(gold).dataset == prepared().dataset
    gold = gold.replace("/n", "", 1)
    assert prepared(gold, input=INPUT).dataset == prepared().dataset
    with pytest.raises(InputError, match=r"^gold: The words seem to be marked with “/”"):
        prepared(gold)


def test_conllu_gives_the_words_as_they_are_spelt_in_the_text():
    rows = [("1-2", "del"), ("1", "de"), ("2", "el"), ("2.1", "nada"), ("3", "10 000")]
    rows += [("4-5", "au"), ("4", "à"), ("5", "le"), ("6", "#")]
    gold = "".join(f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in rows)
    assert prepared(gold).dataset.gold == b"del 10000 au #\n"


def test_differences_between_input_and_gold_are_listed_and_gold_still_scores_perfectly():
    scorer = prepared("我们 喜欢 北京 “\n\n今天 下雨\n", input="我们喜欢北京\n“今天下雨\n")
    assert "characters: 2; lines: 2" in scorer.notes[0]
    assert scorer.notes[2] == "Line 3 of the gold has “今天下雨” where the input has ““今天下雨”."
    assert scorer.score_parsed(scorer.kind.perfect_run(scorer.gold)).metrics["f"] == 1


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"input": "完全不同的话\n另外一句\n"},
            "does not hold the text of the input .* another corpus",
        ),
        ({"input": "我们喜欢北京\n"}, "Line 2 .* is extra"),
        ({"gold": INPUT, "input": GOLD}, "Swap"),
        ({"input": INPUT.encode()[:-2]}, "^input: .* line 2"),
        ({"gold": GOLD.encode()[:-2], "input": INPUT}, "^gold: .* line 2"),
        ({"training": TRAINING.encode()[:-2]}, "^training: .* line 2"),
    ],
)
def test_files_that_do_not_fit_are_refused_by_name(files, cause):
    with pytest.raises(InputError, match=cause):
        prepared(**files)


def test_a_segmented_input_is_pointed_out_and_stored_without_its_breaks():
    scorer = prepared(input=GOLD)
    assert "may give the gold away" in scorer.notes[0]
    assert scorer.dataset.input.decode() == INPUT


def test_gold_that_is_not_segmented_is_pointed_out():
    assert "almost no word breaks" in prepared(INPUT).notes[0]
