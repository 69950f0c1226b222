import csv
import io
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scoring import InputError
from scoring.files.records import read_records

ROWS = [{"id": "1", "text": "a"}, {"id": "2", "text": "b"}]


def read(text, name="file.txt"):
    return read_records(text, name, {"text"})


@pytest.mark.parametrize(
    "text",
    [
        '{"id": 1, "text": "a"}\n\n{"id": 2, "text": "b"}',
        '{"id": 1, "text": "a"},\n{"id": 2, "text": "b"},\n',
        "".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps(ROWS, indent=1),
        json.dumps({"version": 1, "data": ROWS}),
        '{"id": [1, 2], "text": ["a", "b"]}',
        '{"id": {"0": 1, "1": 2}, "text": {"1": "b", "0": "a"}}',
        "id,text\n1,a\n\n,\n2,b,,\n",
        'id, text\n1, "a"\n2, b',
        "sep=;\nid;text\n1;a\n2;b\n",
        'Results\n\n"id"\t"text"\n"1"\t"a"\n2\tb\n',
        "id|text\n1|a\n2|b",
        "```csv\nid,text\n1,a\n2,b\n```\n",
    ],
)
def test_every_layout_gives_the_same_records(text):
    assert read(text).items == ROWS


def test_one_record_is_not_taken_for_an_object_of_ids():
    assert read('{"id": 1, "text": "a"}').items == ROWS[:1]
    assert read('{"x": "a", "y": "b"}').keys == ["x", "y"]


def test_records_know_the_line_that_they_start_on():
    assert read('Title\nid,text\n1,"a\nb"\n\n2,c').lines == [3, 6]
    assert read('\n{"text":\n "a"}\n{"text": "b"}').place(1) == "Line 4"
    assert read(json.dumps(ROWS)).place(1) == "Item 2"


def test_a_title_that_is_also_a_field_name_is_not_the_header():
    assert read("Text,\nid,text\n1,a\n2,b", "run.csv").items == ROWS


def test_plain_text_keeps_its_blank_lines():
    assert read("a\n\nb\n").items == ["a", "", "b"]


def test_quotation_marks_in_unquoted_tsv_do_not_swallow_rows():
    records = read('id\ttext\n1\t"Go home\n2\tshe said"\n3\t"No," he said\n')
    assert [row["text"] for row in records.items] == ['"Go home', 'she said"', '"No," he said']


def test_a_huge_cell_and_a_huge_number_are_read():
    assert len(read('id,text\n1,"' + "a" * 500_000 + '"').items[0]["text"]) == 500_000
    assert read('{"id": ' + "9" * 10_000 + ', "text": 1e999}').items[0]["text"] == "1e999"


@pytest.mark.parametrize(
    "text", ["a\n" * 4, '{"text": "a"}\n' * 4, "id,text\n" + "1,a\n" * 4, json.dumps(ROWS * 2)]
)
def test_too_many_records_are_refused_in_every_form(text, monkeypatch):
    monkeypatch.setattr("scoring.files.records_fields.MAX_RECORDS", 4)
    assert len(read(text).items) == 4
    monkeypatch.setattr("scoring.files.records_fields.MAX_RECORDS", 3)
    with pytest.raises(InputError, match="over 3 lines or records"):
        read(text)


def test_half_characters_are_replaced_and_whole_ones_kept():
    assert read(r'["\ud83d \ud83d\ude00 \\ud83d \u0000"]').items == ["\ufffd 😀 \\ud83d \ufffd"]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ('{"text": "a"}\n{"text": "b', "a.txt", "Line 2 is not valid JSON"),
        ('Loading model\n{"text": "a"}', "a.txt", "Line 1 is not valid JSON"),
        ("{'text': 'a'}", "a.txt", "Line 1 is not valid JSON"),
        ("['a', 'b']", "a.txt", "Line 1 is not valid JSON"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ('{"a":' * 100_000, "a.txt", "nested too deeply"),
        ('{"text": "a", "text": "b"}', "a.txt", "repeats “text”"),
        ("id,text,text\n1,a,b", "a.txt", "repeats “text”"),
        ("id,text\n1,a\n2,b, and c", "a.txt", "Line 3 has more cells"),
        ('id,text\n1,a\n2,"b\n3,c', "a.txt", "line 3 has a quotation mark"),
        ("1,a\n2,b", "a.CSV", "no header"),
    ],
    ids=range(11),
)
def test_a_broken_file_is_refused_and_not_read_as_prose(text, name, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


@given(st.lists(st.text('ab ,;"\t\n|', max_size=8), min_size=1), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(texts, delimiter):
    # In TSV, a quoted line break before a tab cannot be told from two unquoted rows.
    assume(delimiter != "\t" or not any("\n" in text and "\t" in text for text in texts))
    rows = [{"id": str(id), "text": f"x{text}"} for id, text in enumerate(texts)]
    written = io.StringIO()
    writer = csv.DictWriter(written, ["id", "text"], delimiter=delimiter, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    assert read(written.getvalue()).items == rows
