import csv
import io
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bakeoff.domain.writes import line
from bakeoff.reports import exports
from bakeoff.reports.exports import spreadsheet
from bakeoff.reports.tables.overview import overall
from tests.reports.standings import make

NAMES = st.text("ab北 \\|*_`[]()<>!&#~:;=+-@\"'/.", min_size=1, max_size=12).map(line).filter(bool)


def export(scores, format):
    return exports.board(make({"open/pku": scores}).boards[0], format).data


def sheet(data, **dialect):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), **dialect))


def test_csv_has_a_byte_order_mark_unrounded_numbers_and_the_signature():
    data = export({'北京, "大学"': 0.123456789, "baseline": -0.5}, "csv")
    run, baseline = sheet(data)
    assert data.startswith(b"\xef\xbb\xbf")
    assert (run["Team"], run["F"], run["Recall"]) == ('北京, "大学"', "0.123456789", "")
    assert (baseline["Rank"], baseline["F"], baseline["Signature"]) == ("", "-0.5", "kind|data:0")


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", " =1", "\t=1"])
def test_a_name_that_excel_would_compute_is_marked_as_text(name):
    assert sheet(export({name: 0.5}, "csv"))[0]["Team"].startswith("'")


@given(NAMES)
@example("a;=1+1")
@example('a;"=1+1')
def test_no_cell_is_a_formula_whichever_separator_excel_expects(name):
    text = export({name: 0.5}, "csv").decode("utf-8-sig")
    for separator in ",;":
        for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator):
            assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


def test_csv_gives_the_labels_of_bands_a_column():
    standings = make({"open/pku": {"A": 0.5, "B": 0.4}, "open/msr": {"B": 0.6}})
    rows = sheet(spreadsheet.table(overall.table(standings.overall[0])).encode())
    assert [(r["Standing"], r["Team"]) for r in rows] == [("", "B"), ("Incomplete", "A")]


@given(NAMES)
@example(r"a\|b\\")
@example("![x](y) <b> &amp;")
def test_a_name_in_markdown_reads_back_as_the_same_plain_text(name):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = parser.parse(export({name: 0.5}, "md").decode())
    cells = [tokens[at + 1] for at, token in enumerate(tokens) if token.type == "td_open"]
    assert [(child.type, child.content) for child in cells[1].children] == [("text", name)]
    assert cells[3].content == "0.500"


def test_latex_rules_off_groups_and_sets_the_best_in_bold():
    lines = export({"R&D": 0.9, "[b]": 0.8}, "tex").decode().splitlines()
    assert lines[lines.index(r"\midrule") : lines.index(r"\bottomrule")] == [
        r"\midrule",
        r"1 & R\&D & run & \textbf{0.900} & 1 \\",
        r"\midrule",
        r"2 & {[}b{]} & run & 0.800 & 2 \\",
    ]


def test_json_is_the_leaderboard_document():
    (standing,) = make({"open/pku": {"北京": 0.5}}).boards
    file = exports.board(standing, "json")
    assert (file.name, json.loads(file.data)) == (
        "task-test-open-pku-primary.json",
        standing.document,
    )
