import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from scoring import File, InputError
from scoring.imported.table import read_table

RUNS = {"7", "8", "baseline"}
NUMBERS = ["1", "2", "3"]
CLEAN = "run,item,human score\n7,1,0.5\n7,3,-2\n8,1,1e-3\n"
EXPECTED = {"human score": {"7": {0: 0.5, 2: -2}, "8": {0: 0.001}}}


def read(data, name="scores.csv", ids=NUMBERS, warnings=None):
    file = File(name, data.encode() if isinstance(data, str) else data)
    warn = [].append if warnings is None else warnings.append
    return {each.name: each.values for each in read_table(file, RUNS, lambda: ids, warn).columns}


def workbook(*rows):
    book, stream = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


ROWS = [(7, 1, 0.5), (7, 2, None), (7, 3, -2), (8, 1, 0.001)]
RECORDS = [dict(zip(["run", "item", "human score"], row, strict=True)) for row in ROWS]
SAVED = {
    "plain.csv": CLEAN,
    "no suffix": CLEAN.rstrip(),
    "tabs.txt": CLEAN.replace(",", "\t"),
    "excel.csv": ("\N{BOM}" + CLEAN.replace("\n", "\r\n") + ",,\r\n").encode(),
    "unicode.txt": CLEAN.replace(",", "\t").encode("utf-16"),
    "german.csv": "Run;Item;human score\n7;1;0,5\n7;2;\n7;3;\N{MINUS SIGN}2\n8;1;0,001\n",
    "titled.csv": f"Ratings of the jury\n\n{CLEAN}",
    "pandas.csv": ",run,item,human score\n0,7.0,1.0,.5\n1,7.0,2.0,NaN\n2,7.0,3.0,-2\n3,#8,1,.001\n",
    "filled in.csv": "run,team,item,human score\n7,12,1,0.5\n7,12,3,-2\n8,B,1,.001\n99,C,1,NA\n",
    "packed.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "book.xlsx": workbook(["run", "item", "human score"], *ROWS),
    "lines.jsonl": "\n".join(map(json.dumps, RECORDS)),
    "list.json": json.dumps(RECORDS),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_is_the_same_however_it_was_saved(name):
    assert read(SAVED[name], name) == EXPECTED


def test_columns_of_whole_runs_and_of_items_may_share_a_table():
    text = "run,item,a,cost,comment\n7,1,4,,fine\n7,,,20,\nBaseline,,,0,slow\n"
    warnings = []
    found = read(text, warnings=warnings)
    assert found == {"a": {"7": {0: 4}}, "cost": {"7": {None: 20}, "baseline": {None: 0}}}
    assert warnings == ["These columns hold no number, and are left out: “comment”."]


@pytest.mark.parametrize(
    ("ids", "item", "place"),
    [
        (["x", "NA"], "NA", 1),
        (["x", "y"], "2", 1),
        (["2", "1"], "2", 0),
        (["0", "1"], "1", 1),
        (None, "anything", 0),
    ],
)
def test_an_item_goes_by_its_id_or_else_by_its_number(ids, item, place):
    assert read(f"run,item,a\n7,{item},5\n", ids=ids) == {"a": {"7": {place: 5}}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("system,a\n7,1\n", "not a table with the column “run”"),
        ("run a\n7 1\n", "not a table with the column “run”"),
        ("run,a\n", "no rows"),
        ("run,team,rating\n7,Alpha,\n", "No column holds a score.*“rating”"),
        ("run,a\n9,1\n", "Line 2: this test set has no run “9”"),
        ("run,a\n,1\n", "Line 2 has scores but names no run"),
        ("run,item,a\n7,0,1\n", "no item “0”. Its items go from “1” to “3”"),
        ("run,item,a\n7,1.000,1\n", "no item “1.000”"),
        ("run,a\n7,1\n7,2\n", "Line 3 rates run 7 a second time.*column “item”"),
        ("run,item,a\n7,1,1\n7,1,2\n", "Line 3 rates an item of run 7 a second time"),
        ("run,item,a\n7,1,1\n8,,2\n", "Line 3 names no item"),
        ("run,a\n7,1\n8,good\n", "Line 3: “good” in the column “a” is not a number"),
        ("run,a\n7,inf\n", "too large"),
        ("run;a\n7;1,234\n8;12\n", "Line 2: the comma of “1,234”"),
        ("run;a\n7;1,234.5\n8;1\n", "not a number"),
        ("run,a\n7,0,5\n", "more cells"),
        ("run,a,A\n7,1,2\n", "repeats “a”, “A”"),
        ("run,=1+1\n7,1\n", "Rename the column"),
        ("run," + ",".join(f"c{n}" for n in range(21)) + "\n7" + ",1" * 21, "at most 20"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@given(st.lists(st.floats(-1e15, 1e15), min_size=3, max_size=3), st.sampled_from(",;\t"))
def test_any_number_is_read_exactly(values, delimiter):
    rows = [("run", "item", "a"), *(("7", str(at + 1), repr(x)) for at, x in enumerate(values))]
    assert read("\n".join(map(delimiter.join, rows))) == {"a": {"7": dict(enumerate(values))}}


@given(st.sampled_from(["run,item,a\n", '{"run": ', "["]), st.text('78,;.\n"-e{}[]:a', max_size=30))
def test_anything_is_read_or_refused(start, rest):
    try:
        columns = read(start + rest, "scores.txt")
    except InputError as refusal:
        assert str(refusal)
    else:
        assert all(own.keys() <= RUNS for own in columns.values())
