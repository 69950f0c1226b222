import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring import File, InputError
from tests.cli.command import scored_rows

GOLD = ["a b", "c d", "e f"]


def categories(text, name="kinds.txt", **files):
    files = files or {"gold": GOLD}
    file = File(name, text.encode())
    return scoring.prepare("summarization", categories=file, **files).categories


def records(key, **texts):
    lines = (json.dumps({"id": id, key: text}) for id, text in texts.items())
    return File(f"{key}.jsonl", "\n".join(lines).encode())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "news\nweb talk\nnews"),
        ("a.tsv", "\ufeffnews\tdoc 1\r\nweb  talk \tdoc 2\r\nnews\tdoc 2\r\n\r\n"),
        ("a.txt", "news\n\nweb talk\n\nnews\n"),
        ("a.txt", "category\nnews\nweb talk\nnews\n"),
        ("a.csv", "id,category\n3,news\n1,news\n2,web talk\n"),
        ("a.tsv", "doc\tDomain\nx\tnews\ny\tweb talk\ny\tnews\n"),
        ("a.json", '{"2": "web talk", "1": "news", "3": "news"}'),
        ("a.csv", '"category"\n"news"\n"web talk"\n"news"\n'),
        ("a.csv", "news,doc 1\nweb talk,doc 2\nnews,doc 2\n"),
        ("a.csv", "Our test set\n\nid,category\n3,news\n1,news\n2,web talk\n"),
        ("a.json", '["news", "web talk", "news"]'),
    ],
)
def test_every_form_gives_the_same_categories(name, text):
    assert categories(text, name) == ["news", "web talk", "news"]


def test_lines_follow_the_gold_even_where_the_input_has_another_order():
    gold = records("reference", x="a b", y="c d", z="e f")
    input = records("source", z="one two", x="three four", y="five six")
    assert categories("of x\nof y\nof z\n", gold=gold, input=input) == ["of z", "of x", "of y"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("news\nweb\n", "Lines in the file: 2. Items in the test set: 3"),
        ("a\nb\nc\nd\n", "Lines in the file: 4"),
        ("id,category\n1,a\n2,b\n4,c\n", "Missing ids"),
        ("1\tnews\n2\tweb\n3\tnews\n", "start with the items' ids"),
        ("0,news\n1,web\n2,news\n", "start with the items' ids"),
        ("id,topic\n1,a\n2,b\n3,c\n", "Name just one of them “category”"),
        ('[["a", "b"], "a", "b"]', "Item 1 has several"),
        (f"a\nb\n{'c' * 101}\n", "up to 100 characters"),
    ],
)
def test_a_file_that_does_not_fit_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(InputError, match=rf"kinds\.txt: .*{cause}"):
        categories(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("category\nnews\n\nweb\n", ["news", "", "web"]),
        ("id\tdoc 1\nen\tdoc 2\nid\tdoc 3\n", ["id", "en", "id"]),
        ("a\u200cb\nc\nc\n", ["a\u200cb", "c", "c"]),
    ],
)
def test_headers_and_names_are_told_apart(text, names):
    assert categories(text) == names


def test_records_that_were_taken_in_order_are_noted():
    file = File("kinds.csv", b"item,category\n3,a\n1,b\n2,a\n")
    assert "order of the file" in scoring.prepare("summarization", GOLD, categories=file).notes[0]


def test_doubts_are_noted():
    names = ["news"] * 30 + ["News", ""]
    notes = " ".join(scoring.prepare("summarization", ["a"] * 32, categories=names).notes)
    assert "letter case" in notes and "no category: 1" in notes and "Only 2 items" in notes


@given(st.lists(st.tuples(st.sampled_from("xyz"), st.sampled_from(["a b", "a", "c"])), min_size=1))
def test_a_categorys_scores_are_those_of_its_items_alone(items):
    names, run = map(list, zip(*items, strict=True))
    result = scoring.prepare("summarization", ["a b"] * len(run), categories=names).score(run)
    assert list(result.categories) == sorted(set(names))
    for name, part in result.categories.items():
        own = [text for each, text in items if each == name]
        assert (
            part.metrics == scoring.prepare("summarization", ["a b"] * len(own)).score(own).metrics
        )


def test_the_command_gives_each_rows_categories(tmp_path):
    for name, text in {"gold": "a b\nc d\n", "run": "a b\nc e\n", "kinds": "x\ny\n"}.items():
        (tmp_path / name).write_text(text)
    command = ["summarization", "run", "--gold", "gold", "--categories", "kinds"]
    scores = scored_rows(*command, cwd=tmp_path)["run"]["categories"]
    assert {name: each["rouge1_f"] for name, each in scores.items()} == {"x": 1, "y": 0.5}
