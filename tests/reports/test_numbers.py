"""Each medium writes the same numbers in its own way."""

import re
from dataclasses import replace

import pytest

from bakeoff.cli.board import print_leaderboard
from bakeoff.reports import exports, numbers
from bakeoff.reports.tables.page import BoardView
from bakeoff.web import tags
from scoring import Metric
from tests.reports.standings import RUBRIC, make, texts

GAIN = Metric("gain", "Gain", "", digits=1)
SURPLUS = Metric("surplus", "Surplus", "", count=True)
GAINS = RUBRIC.model_copy(update={"metrics": (GAIN, SURPLUS)})


@pytest.fixture
def ranked():
    scores = {"A−1": {"gain": -1234.56, "surplus": -2000}, "B": {"gain": None, "surplus": 1.0}}
    (board,) = make({"open/pku": scores}, "gain", GAINS).boards
    board.runs[0] |= {"rank": 1000, "interval": [-1300.0, -0.01]}
    return board


def test_a_board_has_true_minus_signs_and_a_dash_for_what_is_undefined(ranked):
    shown = BoardView(ranked.document, GAINS, lambda row: "")
    first, second = ([*row.values()] for row in texts(shown.table(shown.rows)))
    assert first[:5] == ["1000", "A−1", "−1,234.6", "[−1,300.0, 0.0]", "−2,000"]
    assert second[:5] == ["2", "B", "–", "", "1"]


def test_an_export_writes_them_as_the_board_does(ranked):
    markdown = exports.board(ranked, "md").data.decode()
    assert "| 1000 | A−1 | run | **−1,234.6** | −1,300.0–0.0 | −2,000 |" in markdown


def test_a_terminal_gets_numbers_that_a_script_can_read_and_names_as_they_are(ranked, capsys):
    print_leaderboard(ranked.document, GAINS.metrics)
    row = r"1000 +1 +1 +A−1 +run +-1234\.6 +\[-1300\.0, 0\.0\] +-2,000 "
    assert re.search(row, capsys.readouterr().out)


def test_a_kind_without_intervals_or_verdicts_has_no_columns_for_them(ranked, capsys):
    for run in ranked.runs:
        run |= dict.fromkeys(["interval", "group", "rank_range"])
    shown = BoardView(ranked.document, GAINS, lambda row: "")
    labels = [column.label for column in shown.table(shown.rows).columns]
    assert labels == ["Rank", "Team", "Gain", "Surplus"]
    assert b"| Rank | Team | Run | Gain | Surplus |\n" in exports.board(ranked, "md").data
    print_leaderboard(ranked.document, GAINS.metrics)
    assert re.search(r"Rank +Team +Run +Gain +Surplus *\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("value", "metric", "expected"),
    [
        (-0.04, GAIN, "0.0"),
        (-0.04, replace(GAIN, digits=2), "−0.04"),
        (1200, None, "1,200"),
        (0.5, None, "0.500"),
        (25.44, None, "25.4"),
        (None, GAIN, "–"),
    ],
)
def test_a_template_writes_a_number_at_the_precision_that_suits_it(value, metric, expected):
    assert tags.number(value, metric) == expected


def test_a_gain_that_rounds_to_nothing_has_no_sign():
    gains = [numbers.fixed(gain, 1, signed=True) for gain in (0.06, 0.04, -0.04, -0.06)]
    assert gains == ["+0.1", "0.0", "0.0", "−0.1"]
