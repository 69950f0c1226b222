import json
import random

import pytest

from scoring import InputError
from tests.scoring.kinds.classification.support import file, labels, prepare, workbook

GOLD = file("id,label\nt1,pos\nt2,neg\nt3,neg\nt4,very bad\n", "gold.csv")
ROWS = [("t4", "very bad"), ("t1", "pos"), ("t3", "pos"), ("t2", "")]


def rows(pattern):
    return "".join(pattern.format(*row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("run.txt", "pos\n\npos\nvery bad"),
        ("run.txt", "\ufeffPOS \r\n\r\nPos\r\nvery  bad\r\n\r\n"),
        ("run.txt", "label\npos\n\npos\nvery bad\n"),
        ("run.csv", "pos\n\npos\nvery bad\n"),
        ("run.csv", '"prediction"\n"pos"\n""\n"pos"\n"very bad"\n'),
        ("run.txt", rows("{}\t{}")),
        ("run.txt", rows("{} {}")),
        ("run.tsv", rows("{1}\t{0}")),
        ("run.tsv", rows("{}\t{}\t0.93")),
        ("run.csv", rows("{},{}")),
        ("run.csv", rows('"{}";"{}"')),
        ("run.txt", "id\tlabel\n" + rows("{}\t{}")),
        ("run.csv", "My run\n\ntweet_id,Category\n" + rows("{},{}")),
        ("run.csv", "id,klasse\n" + rows("{},{}")),
        ("run.csv", "name,label\n" + rows("{},{}")),
        ("run.csv", "id,label,y_pred\n" + rows("{},neg,{}")),
        ("run.csv", ",0\n0,pos\n1,\n2,pos\n3,very bad\n"),
        ("run.jsonl", rows('{{"id": "{}", "label": "{}", "score": 0.5}}')),
        ("run.json", '["pos", null, ["pos"], "very bad"]'),
        ("run.json", '{"t4": "very bad", "t1": "pos", "t2": null, "t3": "pos"}'),
        ("run.xlsx", lambda: workbook([("ID", "Label"), *ROWS])),
        ("run.xlsx", lambda: workbook(ROWS)),
        ("run.xlsx", lambda: workbook([["pos"], [None], ["pos"], ["very bad"]])),
    ],
)
def test_every_form_gives_the_same_labels(name, text):
    run = file(text() if callable(text) else text, name)
    assert labels(prepare(GOLD), run) == ["pos", "", "pos", "very bad"]


@pytest.mark.parametrize(
    "text",
    [
        "1.0\n0.0\n2.0\n1.0\n",
        "1.000000000000000000e+00\n0\n+2\n1\n",
        "[1, 0, 2, 1]",
        "2,0\n1,1\n3,2\n4,1\n",
        "0\t1\n1\t0\n2\t2\n3\t1\n",
        "label,predicted_class\n0,1\n0,0\n0,2\n0,1\n",
        "__label__1\n__label__0\n__label__2\n__label__1\n",
    ],
)
def test_numbers_are_labels(text):
    assert labels(prepare([0, 1, 2, 2]), file(text)) == ["1", "0", "2", "1"]


def test_json_booleans_are_labels():
    assert labels(prepare(["True", "False"]), file("[false, true]")) == ["False", "True"]


def test_a_label_that_is_spelled_like_a_header_is_no_header():
    scorer = prepare(file("question\nanswer\nquestion\nanswer\n"))
    assert labels(scorer, file("1,question\n2,answer\n3,answer\n4,answer\n", "run.csv")) == [
        "question",
        *["answer"] * 3,
    ]


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n\nc\nb, c\n",
        "b a\n\nc\nc|b|b\n",
        "['a', 'b']\n[]\n['c']\n['b', 'c']\n",
        '["a", "b"]\n[]\n["c"]\n["b", "c"]\n',
        "1\ta;b\n2\t\n3\tc\n4\tb;c\n",
        "1,a,b\n2\n3,c\n4,b,c\n",
        '2,\n1,"a,b"\n3,c\n4,"b,c"\n',
        'id,labels\n1,"a,b"\n2,\n3,c\n4,"[""b"", ""c""]"\n',
        "id,a,b,c\n1,1,1,0\n2,0,0,0\n3,0,0,1\n4,0,1,1\n",
    ],
)
def test_every_form_gives_the_same_sets_as_run_and_as_gold(text):
    scorer = prepare([["a", "b"], [], ["c"], ["b", "c"]], multilabel=True)
    assert labels(scorer, file(text)) == ["a, b", "", "c", "b, c"]
    if not text.startswith(("2,", "b a")):
        assert prepare(file(text), multilabel=True).signature == scorer.signature


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pos\nneg\nnegg\npos\n", "Line 3 has the label “negg”, which is not allowed. Use one of"),
        ("pos\nnan\nneg\npos\n", "leave it blank"),
        ("0.3\n0.1\n0.9\n0.2\n", "not its probability"),
        ("pos\nneg\nneg\n", "Lines in the file: 3. Items in the test set: 4"),
        ("t1,pos\nt2,pos\nt2,neg\nt4,neg\n", "Line 3 repeats an id"),
        ("t1\tpos\nt2\tpos\nt9\tneg\nt4\tneg\n", "Missing ids .1.: “t3”"),
        (rows("{}\t{}\tneg"), "not certain which has the labels"),
        ("id,bert,label\n" + rows("{},{},neg"), "“label”, “bert” could hold the labels"),
        ('[["pos", "neg"], "pos", "pos", "pos"]', "Item 1 has 2 labels"),
        ('["pos", {"a": 1}, "pos", "pos"]', "Item 2 has something other than a label"),
    ],
)
def test_a_refusal_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        prepare(GOLD).score(file(text))


@pytest.mark.parametrize(("header", "field"), [("", "2"), ("id\tbert\tlabel\n", "BERT")])
def test_a_field_can_be_chosen(header, field):
    run = file(header + rows("{}\t{}\tneg"))
    assert labels(prepare(GOLD, fields={"run": field}), run) == ["pos", "", "pos", "very bad"]


def test_another_case_is_refused_where_it_is_ambiguous():
    with pytest.raises(InputError, match="Line 2 has the label “Us”"):
        prepare(["US", "us"], classes="US,us").score(file("us\nUs\n"))


def test_rows_of_flags_are_not_taken_for_the_classes_0_and_1():
    with pytest.raises(InputError, match="Item 1 seems to have a 0 or a 1 for each class"):
        prepare([[0, 2], [1]], multilabel=True).score([[1, 0, 1], [0, 1, 0]])


@pytest.mark.parametrize("header", ["id,label", "ID,Label"])
def test_a_tidy_table_is_read_and_checked_like_any_other(header):
    scorer, run = prepare(list("abb")), file(f"{header}\n3,a\n1,b\n2,a\n")
    assert labels(scorer, run) == ["b", "a", "a"]
    assert (run.found["id"], run.found["text"]) == tuple(header.split(","))
    for rows in ("3,a,1\nb\n2,a", "1,a\n1,b\n2,a", "1,a\n2,b\n3,c"):
        with pytest.raises(InputError, match="Line"):
            scorer.score(file(f"{header}\n{rows}"))


def test_an_abstention_is_named():
    (warning,) = prepare(GOLD).score(file(rows("{}\t{}"))).warnings
    assert warning.startswith("Line 4 has no label")


def test_ids_under_an_unknown_name_are_not_passed_over_in_silence():
    (warning,) = prepare(list("ab")).score(file("row,label\n2,b\n1,a\n")).warnings
    assert "taken in the order of the file" in warning


@pytest.mark.parametrize("seed", range(40))
def test_ids_and_labels_with_no_header_are_told_apart(seed):
    draw = random.Random(seed)
    multilabel, count = seed % 2 == 1, draw.choice([12, 80])
    pattern, id = draw.choice(["{}", "c{}", "class {}"]), draw.choice(["{}", "doc-{}"])
    classes = [pattern.format(each) for each in range(draw.choice([3, 200]))]
    items = {
        id.format(at): draw.sample(classes, draw.randint(1, 3) if multilabel else 1)
        for at in draw.sample(range(1, count + 1), count)
    }
    delimiter = draw.choice("\t;")
    text = "".join(f"{id}{delimiter}{','.join(each)}\n" for id, each in items.items())
    clean = prepare(file(json.dumps(items)), multilabel=multilabel)
    assert prepare(file(text), multilabel=multilabel).dataset == clean.dataset
    shuffled = "\n".join(draw.sample(text.splitlines(), count))
    assert clean.score(file(shuffled)).metrics["accuracy"] == 1


@pytest.mark.parametrize(
    ("header", "row"),
    [(",label", "{},{}"), (",0", "{},{}"), ('"","x"', '"{}","{}"'), ("TweetId,Verdict", "{},{}")],
)
def test_a_data_frames_index_or_an_id_of_any_name_pairs_the_rows(header, row):
    run = file(f"{header}\n{rows(row)}", "run.csv")
    assert labels(prepare(GOLD), run) == ["pos", "", "pos", "very bad"]


def test_a_header_with_an_unknown_id_is_no_item():
    run = file("PassengerId,Survived\n2,1\n3,1\n1,0\n", "run.csv")
    assert labels(prepare([0, 1, 0]), run) == ["0", "1", "1"]


def test_row_numbers_yield_to_the_ids_beside_them():
    run = file("index,tweet_id,prediction\n0,2,b\n1,3,a\n2,1,a\n", "run.csv")
    assert labels(prepare(["a", "b", "b"]), run) == ["a", "b", "a"]


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        (",label\n0,a\n1,b\n2,a\n", []),
        ("label,score\na,0.9\nb,0.8\na,0.7\n", []),
        (",label\n2,a\n0,b\n1,a\n", ["in the order of the file"]),
        ("text,label\nso good,a\nso bad,b\nso so,a\n", ["in the order of the file"]),
        ("id,label,bert\n1,a,0\n2,b,0\n3,a,0\n", ["not from “bert”"]),
    ],
)
def test_a_doubt_about_the_order_or_the_field_is_named(text, warnings):
    result = prepare(["a", "b", "b"]).score(file(text, "run.csv"))
    assert result.metrics["accuracy"] == pytest.approx(2 / 3)
    assert all(part in each for part, each in zip(warnings, result.warnings, strict=True))


@pytest.mark.parametrize("header", ["gold,text", "label,text", "output,response"])
def test_a_copy_of_the_gold_is_not_scored_as_the_run(header):
    with pytest.raises(InputError, match="--field run=NAME"):
        prepare(["a", "b"]).score(file(f"{header}\na,b\nb,b\n", "run.csv"))
