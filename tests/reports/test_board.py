import pytest

from bakeoff.reports.comparison import matrix
from bakeoff.reports.tables.page import BoardView
from tests.reports.documents import RUBRIC, document

BOARD = document({"best": 10, "Zed": 79, "Ａlike": 81, "worst": 160})


def table(board=BOARD, **view):
    shown = BoardView(board, RUBRIC, lambda row: "", **view)
    return shown.table(shown.rows)


def names(**view):
    return [line.cells[1].text for line in table(**view).rows]


def test_a_baseline_between_two_runs_of_a_group_does_not_split_its_band():
    found = [(band.group, [line.cells[1].text for line in band.rows]) for band in table().bands]
    assert found == [(1, ["best"]), (2, ["Zed", "Baseline", "Ａlike"]), (3, ["worst"])]


def test_a_baseline_at_the_edge_of_a_group_stands_outside_it():
    bands = table(document({"good": 10, "bad": 160})).bands
    assert [band.group for band in bands] == [1, None, 2]


def test_the_lowest_value_is_best_where_lower_is_better():
    assert [line.cells[2].text for line in table().rows if line.cells[2].best] == ["0.050"]
    column = table(sort="error_rate").columns[2]
    assert (column.order, column.next_sort) == ("ascending", "-error_rate")
    assert column.description.endswith("Lower is better.")


@pytest.mark.parametrize(
    ("sort", "expected"),
    [
        ("accuracy", ["best", "Zed", "Baseline", "Ａlike", "worst"]),
        ("-error_rate", ["worst", "Ａlike", "Baseline", "Zed", "best"]),
        ("-rank", ["worst", "Ａlike", "Baseline", "Zed", "best"]),
        ("team", ["Ａlike", "Baseline", "best", "worst", "Zed"]),
        ("-rank_range", ["worst", "Zed", "Ａlike", "best", "Baseline"]),
        ("no such column", ["best", "Zed", "Baseline", "Ａlike", "worst"]),
    ],
)
def test_any_column_sorts_and_rows_without_a_value_go_last(sort, expected):
    assert names(sort=sort) == expected


def test_groups_become_a_column_when_the_order_would_break_their_bands():
    def keys(**view):
        return [column.next_sort for column in table(**view).columns]

    assert "group" not in keys()
    assert "group" in keys(sort="team")
    assert [band.group for band in table(sort="team").bands] == [None]


def test_search_ignores_case_and_width():
    assert names(search="ALIKE") == ["Ａlike"]
    assert names(search="st wor") == ["worst"]


def test_the_matrix_reads_from_row_to_column():
    differ = [[False, True, True], [True, False, False], [True, False, False]]
    rows = matrix.of_board(BOARD | {"matrix": differ}, lambda first, second: second["name"])
    assert [[cell and cell.outcome for cell in cells] for _, _, cells in rows] == [
        [None, "better", "better"],
        ["worse", None, "alike"],
        ["worse", "alike", None],
    ]
    assert rows[1][2][0].sentence == "Zed is worse than best"
