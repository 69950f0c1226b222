"""The layouts that real tools write, as runs, as gold and as training data."""

import json
import re
import unicodedata
from io import BytesIO
from pathlib import Path

import pytest
from openpyxl import Workbook

from scoring import File, InputError, prepare
from scoring.errors import FieldNeeded
from scoring.kind import Dataset
from scoring.scorer import Scorer
from tests.scoring.kinds.segmentation.samples import (
    GOLD,
    INPUT,
    RUN,
    counts,
    file,
    prepared,
    refusal,
    score,
)

CASES = Path(__file__).parents[3] / "cases"
VIETNAMESE = CASES / "vietnamese-underscore"
JOINED = (VIETNAMESE / "gold.txt").read_text()
SYLLABLES = (VIETNAMESE / "input.txt").read_text()


def lines(write, head=""):
    return lambda text: head + "".join(f"{write(line.split())}\n" for line in text.splitlines())


def rows(row, end=""):
    return lines(lambda words: "".join(row.format(w, n) for n, w in enumerate(words, 1)) + end)


def workbook(text):
    book, data = Workbook(), BytesIO()
    for row in [("id", "segmented"), *enumerate(text.splitlines())]:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


LAYOUTS = {
    "tags.txt": rows("{}\tNN\n"),
    "spaced tags.txt": rows("{} n\n"),
    "Chinese tags.tsv": rows("{}\t名词\n"),
    "numbered.txt": rows("{1}\t{0}\tN\tO\n"),
    "mecab.txt": rows("{0}\t名詞,一般,*,*,{0}\n", "EOS"),
    "chasen.txt": rows("{0}\t{0}\t{0}\t名詞-一般\t\t\n", "EOS"),
    "lists.jsonl": lines(json.dumps),
    "lists.txt": lines(lambda words: json.dumps(words, ensure_ascii=False)),
    "printed.txt": lines(repr),
    "array.json": lambda text: json.dumps([line.split() for line in text.splitlines()], indent=1),
    "sentences.json": lambda text: json.dumps(text.splitlines()),
    "tokens.jsonl": lines(lambda words: json.dumps({"text": "".join(words), "tokens": words})),
    "table.csv": lines(lambda w: f"{''.join(w)},{' '.join(w)}", "sentence,segmented\n"),
    "table.txt": lines(lambda w: f"{''.join(w)}\t{' '.join(w)}", "sentence\tsegmented\n"),
    "frame.csv": lines(lambda words: f'"{words}"', "words\n"),
    "book.xlsx": workbook,
    "daily.txt": lines(lambda w: f"19980101-01-001-001/m  [{'/n  '.join(w)}/n]nt"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_any_layout_is_read_as_run_gold_and_training(name):
    clean, gold = prepared(training=GOLD), file(LAYOUTS[name](GOLD), name)
    assert counts(clean.score(file(LAYOUTS[name](RUN), name))) == (4, 5, 6)
    for input in (None, file(INPUT)):
        assert prepare("segmentation", gold, input=input, training=gold).dataset == clean.dataset


@pytest.mark.parametrize(
    ("case", "gold", "input", "run", "words"),
    [
        ("word-and-tag-lines", "gold.txt", None, "run.txt", 11),
        ("word-and-tag-lines", "run.txt", None, "gold.txt", 11),
        ("mecab-columns", "gold.txt", None, "run.mecab", 14),
        ("mecab-columns", "run.mecab", None, "gold.txt", 14),
        ("word-lists-as-json", "gold.txt", None, "run.jsonl", 11),
        ("word-lists-as-json", "run.jsonl", None, "gold.txt", 11),
        ("peoples-daily-gold", "gold.txt", "input.txt", "run.txt", 11),
        ("peoples-daily-gold", "gold.txt", None, "run.txt", 11),
        ("peoples-daily-gold", "gold-no-ids.txt", "input.txt", "run.txt", 11),
        ("peoples-daily-gold", "gold-no-ids.txt", None, "gold.txt", 11),
        ("vietnamese-underscore", "gold.conllu", "input.txt", "perfect.txt", 14),
        ("vietnamese-underscore", "gold.conllu", None, "perfect.txt", 14),
        ("vietnamese-underscore", "gold.txt", None, "gold.conllu", 14),
    ],
)
def test_a_perfect_run_scores_perfectly(case, gold, input, run, words):
    folder = CASES / case
    scorer = prepare("segmentation", folder / gold, input=input and folder / input)
    assert counts(scorer.score(folder / run)) == (words, words, words)


def test_a_quoted_word_list_leaves_no_word_unknown():
    folder = CASES / "quoted-word-list"
    scorer = prepare("segmentation", folder / "gold.txt", training=folder / "words.csv")
    assert scorer.score(folder / "gold.txt").metrics["oov_rate"] == 0


@pytest.mark.parametrize(
    "training",
    [
        '"word","count"\n",","3"\n"""","4"\n"我们","5"\n',
        '",",3\n"""",4\n我们,5\n',
        '"","word","n"\n"1",",",3\n"2","""",4\n"3","我们",5\n',
        '",","n/a"\n"""",""\n" 我们 ","５"\n',
        json.dumps({",": 3, '"': 4, "我们": 5}),
        json.dumps([",", '"', "我们"]),
    ],
)
def test_a_word_list_may_hold_its_own_marks(training):
    scorer = prepare("segmentation", file(GOLD), training=file(training, "words.csv"))
    assert scorer.dataset.training.decode().split() == ['"', ",", "我们"]


def test_a_word_list_may_open_with_comments():
    training = "# Exported today\n" + "".join(f'"{word}","3"\n' for word in GOLD.split())
    assert score(GOLD, training=training).metrics["oov_rate"] == 0


def test_decomposed_accents_are_named_as_the_cause():
    assert "Accents were split" in refusal(unicodedata.normalize("NFD", JOINED), JOINED)


@pytest.mark.parametrize("gold", ["gold.txt", "gold.conllu"])
@pytest.mark.parametrize("input", [None, VIETNAMESE / "input.txt"])
def test_an_underscore_joins_syllables(gold, input):
    scorer = prepare("segmentation", VIETNAMESE / gold, input=input)
    result = scorer.score(VIETNAMESE / "run.txt")
    assert (result.metrics["f"], result.metrics["gold_words"]) == (pytest.approx(2 / 13), 14)
    assert (scorer.dataset.input.decode(), scorer.notes, result.warnings) == (SYLLABLES, [], [])


@pytest.mark.parametrize(
    ("run", "expected"),
    [
        (SYLLABLES.replace(" ", "_"), (0, 14, 2)),
        (JOINED.replace("mưa", "mua"), (13, 14, 14)),
        (re.sub(r"\S+", r"\g<0>/N", JOINED), (14, 14, 14)),
        (rows("{}\tN\n")(JOINED).replace("_", " "), (14, 14, 14)),
        (lines(json.dumps)(JOINED).replace("_", " "), (14, 14, 14)),
    ],
    ids=["all joined", "changed", "tagged", "rows", "lists"],
)
def test_syllables_are_joined_in_any_layout(run, expected):
    assert counts(score(run, JOINED, input=SYLLABLES)) == expected


def test_an_underscore_may_stand_for_a_lost_sentence():
    assert counts(score("ở\n_\n", "ở\nà\n")) == (1, 2, 2)


def test_an_underscore_of_the_input_is_text():
    assert (
        counts(score(JOINED + "a_b _ ở", JOINED + "a_b _ ở", input=SYLLABLES + "a_b _ ở"))[0] == 17
    )


@pytest.mark.parametrize("entry", ["{}\n", "{}\t3\n", '"{}",3\n'])
@pytest.mark.parametrize("gap", "_ ")
def test_vietnamese_training_data_has_the_golds_words(entry, gap):
    training = "".join(entry.format(word.replace("_", gap)) for word in JOINED.split())
    assert prepared(JOINED, training=training).dataset == prepared(JOINED, training=JOINED).dataset
    assert score(JOINED, JOINED, training=training).metrics["oov_rate"] == 0


def test_elsewhere_an_underscore_breaks_words_unless_spaces_do():
    assert counts(score(RUN.replace(" ", "_"))) == (4, 5, 6)
    result = score("我_们 喜 欢 北_京\n今_天 下_雨\n")
    assert counts(result) == (4, 5, 6)
    assert "joining" in result.warnings[0]


def test_an_accepted_run_is_scored_against_a_dataset_that_kept_its_underscores():
    dataset = Dataset(JOINED.replace(" ", "").encode(), JOINED.encode())
    scorer = Scorer(prepared().kind, dataset)
    for run, correct in ((JOINED, 14), (JOINED.replace("sinh_", "xxsinh_"), 13)):
        assert counts(scorer.score(file(run).choosing(is_accepted=True)))[0] == correct


@pytest.mark.parametrize(
    "gold",
    [
        '[ " 我们 " , " 北京 " ]\n',
        "使用 Python\n学习 Java\n",
        "我们\t喜欢\n今天\t下雨\n",
        "walk ed\ntalk ed\n",
    ],
)
def test_gold_that_only_resembles_a_layout_is_text(gold):
    assert prepared(gold).dataset.gold.decode().split() == gold.split()


@pytest.mark.parametrize(
    "gold", ['["我们", "北京"]\n', '{"我们" : 喜欢\n', "1\t我们 喜欢\n2\t今天 下雨\n"]
)
def test_a_file_that_is_the_inputs_text_stays_text(gold):
    result = score(
        gold, gold, input="".join(line + "\n" for line in gold.replace(" ", "").splitlines())
    )
    assert counts(result) == (len(gold.split()),) * 3


def test_fields_are_chosen_for_run_gold_and_input():
    parts = zip(INPUT.splitlines(), GOLD.splitlines(), RUN.splitlines(), strict=True)
    data = "".join(
        json.dumps(dict(zip("abc", each, strict=True))) + "\n" for each in parts
    ).encode()
    fields = {"input": "a", "gold": "b", "run": "c"}
    scorer = prepare("segmentation", file(data), input=file(data), fields=fields)
    run = file(data)
    assert counts(scorer.score(run)) == (4, 5, 6)
    assert run.found == {"encoding": "utf-8", "text": "c"}
    for attempt in (
        lambda: score(data),
        lambda: prepared(data),
        lambda: prepared(data, input=INPUT),
    ):
        with pytest.raises(FieldNeeded, match="“a”, “b”, “c”"):
            attempt()


def test_a_run_is_not_read_from_the_field_that_holds_the_gold():
    parts = zip(GOLD.splitlines(), RUN.splitlines(), strict=True)
    run = "".join(json.dumps({"words": gold, "model_words": run}) + "\n" for gold, run in parts)
    assert "--field run=NAME" in refusal(run)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ("1\t我们 喜欢 北京\n2\t今天 下雨\n", "begin with ids.* give the unsegmented input"),
        ('["我们", "喜欢"]\n["今天", "下', "Line 2 is not valid JSON"),
        (rows("{}\tNN\n")(GOLD * 5) + "今天 下雨 了\n", "but line 36"),
    ],
    ids=["ids", "cut off", "a sentence among rows"],
)
def test_doubtful_gold_is_refused_unless_it_was_accepted(gold, cause):
    with pytest.raises(InputError, match=cause):
        prepared(gold)
    scorer = prepare("segmentation", File("gold", gold.encode()).choosing(is_accepted=True))
    assert scorer.dataset.gold.decode().split() == gold.split()


def test_messages_name_the_lines_of_rows_and_records():
    changed = GOLD.replace("雨", "雪")
    assert "Line 5 has" in score(LAYOUTS["mecab.txt"](changed)).warnings[0]
    assert "Line 3 has" in score(LAYOUTS["table.csv"](changed)).warnings[-1]
    assert "a blank line ends each sentence" in refusal(GOLD.replace(" ", "\n"))


def test_bare_words_a_line_are_read_against_the_input():
    assert counts(score(rows("{}\n")(RUN))) == (4, 5, 6)


def test_previews_show_the_first_sentences_as_they_were_read():
    scorer = prepared()
    run, _ = scorer.validator.read(file(LAYOUTS["mecab.txt"](RUN)))
    assert scorer.validator.preview(run, 1) == [{"Text": "我们 喜 欢 北京"}]
    assert [each["Text"] for each in scorer.validator.preview(run, 5)] == RUN.splitlines()
    assert scorer.kind.preview_data(scorer.dataset, 5) == [
        {"Input": "我们喜欢北京", "Gold": "我们 喜欢 北京"},
        {"Input": "今天下雨", "Gold": "今天 下雨"},
    ]


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_a_field_chosen_for_other_files_leaves_word_rows_as_they_are(gap):
    folder = CASES / "word-and-tag-lines"
    tagged = File("rows.txt", (folder / "run.txt").read_text().replace("\t", gap).encode())
    scorer = prepare("segmentation", tagged, fields={"gold": "words", "run": "words"})
    assert scorer.dataset == prepare("segmentation", folder / "gold.txt").dataset
    assert scorer.score(tagged).metrics["f"] == 1
