from dataclasses import replace

import pytest

from bakeoff.reports.tables import overview
from bakeoff.reports.tables.overview import boards, methods
from scoring import Metric
from tests.reports.standings import RUBRIC, make, texts

TASK = {
    "closed/pku": {"topline": 0.99, "A": 0.95, "B": 0.91, "C": 0.90, "baseline": 0.87},
    "closed/msr": {"topline": 0.98, "C": 0.99, "B": 0.96, "baseline": 0.93, "A": 0.92},
    "open/pku": {"topline": 0.99, "A": 0.972, "D": 0.9612, "baseline": 0.87},
    "open/msr": {"topline": 0.98, "baseline": 0.93, "D": 0.90},
}


def tables(standings, **earlier):
    return {t.name: t for section in overview.sections(standings, earlier) for t in section.tables}


def column(table, label):
    return [row[label] for row in texts(table)]


def bold(table):
    return [cell.text for row in table.printed().rows for cell in row.cells if cell.best]


@pytest.fixture
def errors():
    """A task ranked by a metric on which less is better."""
    metric = Metric("errors", "Errors", "", higher_is_better=False)
    rubric = RUBRIC.model_copy(update={"metrics": (*RUBRIC.metrics, metric)})
    scores = {
        "closed/pku": {"topline": 0.01, "A": 0.10, "B": 0.30},
        "closed/msr": {"B": 0.20, "A": 0.30},
        "open/pku": {"B": 0.05},
    }
    return make(scores, "errors", rubric)


def test_the_summary_has_best_mean_median_and_the_gap_to_the_topline():
    first, second, *_ = texts(tables(make(TASK))["scores"])
    assert [first[label] for label in ("Runs", "Best", "Mean", "Median", "Best team")] == [
        "3",
        "0.950",
        "0.920",
        "0.910",
        "A",
    ]
    assert (first["Gap to the topline"], second["Gap to the topline"]) == ("0.040", "−0.010")


def test_best_open_is_set_against_best_closed():
    table = tables(make(TASK))["open-closed"]
    assert column(table, "Gain") == ["+0.022", "−0.090"]
    assert bold(table) == ["0.972", "0.990"]


def test_a_highlight_is_won_by_the_best_on_that_metric_and_ties_are_told():
    pku = {"A": {"f": 0.9, "oov_recall": 0.5}, "B": {"f": 0.8, "oov_recall": 0.7}}
    msr = {"A": {"f": 0.9, "oov_recall": 0.6}, "B": {"f": 0.8, "oov_recall": 0.6}}
    table = tables(make({"closed/pku": pku, "closed/msr": msr}))["best-oov_recall"]
    assert column(table, "Team") == ["B", "A and 1 more"]
    assert bold(table) == ["0.700"]


def test_the_overall_ranking_is_by_mean_and_equal_means_share_a_rank():
    rows = texts(tables(make(TASK))["overall/closed"])
    assert [(row["Rank"], row["Team"], row["Mean F"]) for row in rows] == [
        ("", "Topline", "0.985"),
        ("1", "C", "0.945"),
        ("2", "A", "0.935"),
        ("2", "B", "0.935"),
        ("", "Baseline", "0.900"),
    ]


def test_a_team_that_skips_a_corpus_stands_apart_however_good():
    table = tables(make(TASK))["overall/open"]
    assert texts(table)[-1] == {"Rank": "", "Team": "A", "Mean F": "–", "Lacks": "MSR"} | {
        "PKU": "0.972",
        "MSR": "–",
    }
    assert (table.bands[-1].label, len(table.bands[-1].rows)) == ("Incomplete", 1)


def test_a_previous_best_is_beaten_only_at_the_precision_shown():
    (row,) = texts(tables(make(TASK), pku=0.961)["previous-edition"])
    assert list(row.values()) == ["PKU", "0.961", "0.972", "5", "1", "3.9%", "2.8%", "28.2%"]


def test_a_perfect_previous_score_leaves_no_error_to_reduce():
    (row,) = texts(tables(make(TASK), pku=1.0)["previous-edition"])
    assert row["Runs that beat it"] == "0" and "Error reduction" not in row


def test_scores_that_are_not_shares_have_no_error_rate():
    (row,) = texts(tables(make({"open/pku": {"A": 31.5}}), pku=30)["previous-edition"])
    assert list(row.values()) == ["PKU", "30.000", "31.500", "1", "1"]


def test_scores_out_of_100_have_an_error_rate():
    bleu = Metric("bleu", "BLEU", "", digits=1, perfect=100)
    standings = make(
        {"open/pku": {"A": 49.1}}, "bleu", RUBRIC.model_copy(update={"metrics": (bleu,)})
    )
    table = tables(standings, pku=40)["previous-edition"]
    assert [*texts(table)[0].values()] == [
        "PKU",
        "40.0",
        "49.1",
        "1",
        "1",
        "60.0%",
        "50.9%",
        "15.2%",
    ]
    assert "1 − BLEU / 100" in table.note


def test_many_corpora_are_printed_in_tables_of_their_own():
    made = tables(
        make({f"open/c{n}": {"A": 0.9} | ({"B": 0.8} if n < 5 else {}) for n in range(25)})
    )
    assert [[*row.values()] for row in texts(made["overall/open"])] == [
        ["1", "A", "0.900", ""],
        ["", "B", "–", "20 of 25 corpora"],
    ]
    parts = [texts(made[f"overall/open/corpora-{n}"])[0] for n in (1, 2, 3)]
    assert [label for part in parts for label in [*part][2:]] == [f"C{n}" for n in range(25)]


def test_each_corpus_tells_of_its_own_baseline_metrics_and_signatures():
    standings = make({f"open/c{n}": {"A": 0.9, "baseline": {"f": 0.5, "x": 1}} for n in range(5)})
    standings.boards[1].board.test_set.active.definitions |= {
        "methods": RUBRIC.methods | {"baseline": "It was supplied."},
        "signatures": {"BLEU": "tok:zh"},
        "metrics": [*RUBRIC.metrics, Metric("x", "Extra", "")],
    }
    told = f"On C1: It was supplied. On the other corpora: {RUBRIC.methods['baseline']}"
    table = tables(standings)["baseline"]
    assert told in methods.paragraph(standings) and table.note == told
    assert "Extra" in texts(table)[1]
    assert [each.others for each in methods.signatures(standings)[:2]] == [[], [("BLEU", "tok:zh")]]


def test_every_table_follows_a_metric_on_which_less_is_better(errors):
    made = tables(errors, pku=0.2)
    first = texts(made["scores"])[0]
    assert (first["Best"], first["Best team"], first["Gap to the topline"]) == (
        "0.100",
        "A",
        "0.090",
    )
    assert column(made["open-closed"], "Gain") == ["+0.050"]
    assert column(made["overall/closed"], "Team") == ["A", "B", "Topline"]
    assert bold(made["boards/closed/pku"]) == ["0.100"]
    (row,) = texts(made["previous-edition"])
    assert list(row.values()) == ["PKU", "0.200", "0.050", "3", "2", "75.0%"]
    assert "lowest first" in methods.paragraph(errors)


def test_tables_and_columns_with_nothing_to_say_are_left_out():
    made = tables(make({"open/pku": {"A": 0.9}}))
    assert list(made) == ["scores", "boards/open/pku"]
    assert list(texts(made["scores"])[0]) == [
        "Corpus",
        "Runs",
        "Best",
        "Mean",
        "Median",
        "Best team",
    ]
    assert tables(make({"open/pku": {}, "open/msr": {}})) == tables(make({})) == {}


def test_the_methods_describe_only_the_reference_systems_that_exist():
    paragraph = methods.paragraph(make({"open/pku": {"topline": 1, "A": 0.9}}))
    assert "The topline is" in paragraph and "The baseline is" not in paragraph
    assert "paired bootstrap" in paragraph and "seed 7" in paragraph


def test_a_baseline_inside_a_group_does_not_split_it():
    scores = {"topline": 1, "A": 0.9, "baseline": 0.89, "B": 0.88, "C": 0.5}
    (standing,) = make({"open/pku": scores}).boards
    standing.runs[1]["group"] = 1
    bands = boards.table(standing).bands
    assert [[row.cells[1].text for row in band.rows] for band in bands] == [
        ["Topline"],
        ["A", "Baseline", "B"],
        ["C"],
    ]


def test_a_shortened_board_keeps_its_baseline_and_says_what_it_lacks():
    table = boards.table(make(TASK).boards[0], limit=1)
    assert column(table, "Team") == ["Topline", "A", "Baseline"]
    assert "best 1 of 3 runs" in table.note
    assert bold(replace(table, bands=table.bands[:1])) == []
