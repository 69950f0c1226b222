import json
import os
import re
from functools import partial

import pytest
from typer.testing import CliRunner

from bakeoff.cli import app
from bakeoff.cli.board import print_leaderboard
from scoring import Metric
from scoring.significance.methods import METHODS
from tests.cli.command import bakeoff, in_process, scored_rows
from tests.scoring.test_fields import CASES
from tests.stack.contest import PLUGIN

SEGMENT = ("segmentation", "--gold", "gold.txt")
SUMMARIZE = ("summarization", "--gold", "references.txt")
GOOD = "他们 打算 参观 博物 馆\n火车 准时 到达\n"
rows_in_process = partial(scored_rows, run=in_process)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other").mkdir()
    for name, text in {
        "gold.txt": "他们 打算 参观 博物馆\n火车 准时 到达\n",
        "words.txt": "他们\n参观\n火车\n到达\n",
        "gap.txt": "他们 打算 博物馆\n火车 准时 到达\n",
        "short.txt": "他们 打算 参观 博物馆\n",
        "references.txt": "the boats sailed north\nsnow closed the pass\n",
        "summaries.txt": "a boat sails north\nsnow closed the pass\n",
        **dict.fromkeys(["good.txt", "other/good.txt", "baseline.txt", "北京.txt"], GOOD),
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_runs_are_ranked_among_the_baseline_and_topline():
    rows = rows_in_process(*SEGMENT, "--training", "words.txt", "good.txt")
    assert list(rows) == ["topline", "good", "baseline"]
    assert (rows["good"]["rank"], rows["good"]["metrics"]["f"]) == (1, pytest.approx(0.8))


def test_baselines_can_be_left_out():
    rows = rows_in_process(*SEGMENT, "--training", "words.txt", "--no-baselines", "good.txt")
    assert list(rows) == ["good"]


def test_options_reach_the_scorer():
    for options, expected in [([], 0.625), (["--option", "stem=true"], 0.875)]:
        rows = rows_in_process(*SUMMARIZE, *options, "summaries.txt")
        assert rows["summaries"]["metrics"]["rouge1_f"] == pytest.approx(expected)


def test_the_table_is_whole_in_a_narrow_pipe_and_says_how_it_was_ranked():
    choices = ("--metric", "recall", "--significance", "bootstrap")
    table = bakeoff("score", *SEGMENT, *choices, "good.txt", COLUMNS="20").stdout
    assert re.search(r"1 +1 +1 +good +0\.857 +\[0\.750, 1\.000\] +0\.800 +0\.750", table)
    assert "Ranked by Recall; differences tested by the paired bootstrap" in table
    assert re.search(r"Signature: segmentation\|.*version:\d+\n$", table)


def test_runs_whose_names_would_clash_stay_distinct():
    runs = ["good.txt", "other/good.txt", "good.txt", "baseline.txt"]
    rows = rows_in_process(*SEGMENT, "--training", "words.txt", *runs)
    assert list(rows)[1:] == [*runs[:2], "good.txt (2)", "baseline.txt", "baseline"]


def test_warnings_name_their_file_and_stay_out_of_the_json():
    done = in_process("score", *SEGMENT, "--no-baselines", "--json", "gap.txt")
    [warning] = json.loads(done.stdout)["rows"][0]["warnings"]
    assert f"Warning: gap.txt: {warning}\n" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*SEGMENT, "short.txt"), "short.txt: "),
        ((*SEGMENT, "--gold", "good.txt", "good.txt"), "one gold file, not 2"),
        ((*SUMMARIZE, "--input", "a", "--input", "b", "summaries.txt"), "--input is given 2 times"),
        ((*SUMMARIZE, "--field", "runs=a", "summaries.txt"), "Choose from: id, input, gold, run"),
        ((*SEGMENT, "absent.txt"), "absent.txt"),
        (("segmentation", "--gold", "other", "good.txt"), "“other” is a folder"),
        ((*SUMMARIZE, "--option", "stem", "summaries.txt"), "NAME=VALUE"),
        ((*SUMMARIZE, "--option", "stem=1", "--option", "stem=0", "summaries.txt"), "two values"),
        ((*SUMMARIZE, "--significance", "binomial", "summaries.txt"), "Choose from: bootstrap"),
    ],
)
def test_a_refusal_is_one_message(arguments, message):
    done = in_process("score", *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = [line for line in done.stderr.splitlines() if not line.startswith("Note: ")]
    assert line.startswith("Error: ")
    assert message in line


def test_a_console_without_unicode_gets_escapes():
    done = bakeoff("score", *SEGMENT, "北京.txt", PYTHONIOENCODING="ascii")
    assert done.returncode == 0
    assert r"\u5317\u4eac" in done.stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows has no EPIPE")
@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_reader_that_has_gone_ends_the_command_quietly(form):
    reader, writer = os.pipe()
    os.close(reader)
    done = bakeoff("score", *SEGMENT, *form, "good.txt", stdout=writer)
    os.close(writer)
    assert done.returncode == 1
    assert "pipe" not in done.stderr.lower()


def test_output_that_cannot_be_written_is_one_message(tmp_path):
    with (tmp_path / "good.txt").open() as read_only:
        done = bakeoff("score", *SEGMENT, "--json", "good.txt", stdout=read_only)
    assert done.returncode == 1
    assert done.stderr.endswith("Error: Bad file descriptor\n")


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (("--help",), {"django", "numpy", "pydantic"}),
        (("score", *SEGMENT, "good.txt"), {"django", "nltk"}),
        (("score", *SUMMARIZE, "summaries.txt"), {"django", "nltk"}),
    ],
)
def test_a_command_imports_nothing_heavy_that_it_does_not_need(arguments, unwanted):
    done = bakeoff(*arguments, PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert done.returncode == 0
    assert "typer" in imported
    assert not imported & unwanted


@pytest.mark.parametrize("command", ["score", "leaderboard"])
def test_the_help_names_whatever_significance_methods_there_are(command, monkeypatch):
    monkeypatch.setitem(METHODS, "sign", METHODS["bootstrap"])
    assert "|".join(METHODS) in CliRunner().invoke(app, [command, "--help"]).output


def test_a_board_of_a_kind_that_is_not_installed_shows_names_as_text(capsys):
    row = {"role": "run", "rank": 1, "team": "[red]:smile:[/x]", "name": "a\x1b[2J\nb"}
    print_leaderboard({"rows": [row | {"metrics": {"bleu": 0.25, "words": 1200}}]}, None)
    words = capsys.readouterr().out.split()
    assert words[1:6] == ["Rank", "Team", "Run", "bleu", "words"]
    assert words[7:12] == ["1", "[red]:smile:[/x]", r"a\x1b[2J\nb", "0.250", "1,200"]


def test_the_best_run_is_bold_also_where_lower_is_better(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    scores = [("topline", 0.0), ("run", 0.1), ("run", 0.2)]
    rows = [{"name": role, "role": role, "metrics": {"wer": wer}} for role, wer in scores]
    print_leaderboard({"rows": rows}, [Metric("wer", "WER", "", higher_is_better=False)])
    assert re.findall(r"\x1b\[1m *(\d\.\d+)", capsys.readouterr().out) == ["0.100"]


def test_the_pku_board_has_the_expected_scores_and_groups(real_data):
    expected = json.loads((real_data / "icwb2-runs/expected.json").read_text())["pku"]
    rows = scored_rows(
        *("segmentation", "--gold", "gold/pku_test_gold.txt", "--input", "testing/pku_test.txt"),
        *("--training", "gold/pku_training_words.utf8", *real_data.glob("icwb2-runs/pku/*")),
        cwd=real_data / "icwb2",
    )
    assert {name: row["metrics"]["f"] for name, row in rows.items()} == pytest.approx(
        {name: metrics["f"] for name, metrics in expected["metrics"].items()}
    )
    for group, names in enumerate(expected["binomial_groups"], 1):
        assert {rows[name]["group"] for name in names} == {group}


def test_the_realsumm_board_has_the_expected_scores_and_ties_the_identical_systems(real_data):
    folder = real_data / "realsumm"
    rows = scored_rows(
        *("summarization", "--gold", "references.jsonl", "--input", "sources.jsonl"),
        *folder.glob("runs/*"),
        cwd=folder,
    )
    for name, metrics in json.loads((folder / "expected.json").read_text())["defaults"].items():
        assert {key: rows[name]["metrics"][key] for key in metrics} == pytest.approx(metrics)
    assert rows["abs_bart"] | {"name": "ext_bart"} == rows["ext_bart"]


def test_a_run_with_no_score_is_named_and_the_others_are_ranked(tmp_path):
    for name, run in {
        "mute": '"silent": true',
        "low": '"right": 20',
        "high": '"right": 90',
    }.items():
        (tmp_path / f"{name}.json").write_text(f'{{"right": 0, {run}}}')
    runs = ("mute.json", "low.json", "high.json", "--json", "--report", "report.html")
    done = bakeoff("score", "trial", "--gold", "gold.txt", *runs, PYTHONPATH=str(PLUGIN))
    assert "Warning: mute.json: Its Score is undefined" in done.stderr and done.returncode == 0
    rows = json.loads(done.stdout)["rows"]
    assert [(row["name"], row["group"]) for row in rows] == [
        ("high", 1),
        ("low", 2),
        ("mute", None),
    ]


def test_a_run_that_cannot_be_read_is_named_and_the_others_are_ranked():
    done = in_process("score", "--json", *SEGMENT, "short.txt", "good.txt", "absent.txt")
    errors = [line for line in done.stderr.splitlines() if line.startswith("Error: ")]
    assert done.returncode == 1 and "short.txt: " in errors[0] and "absent.txt" in errors[1]
    assert [row["name"] for row in json.loads(done.stdout)["rows"] if row["rank"]] == ["good"]


def test_every_gold_flag_counts_and_a_field_can_be_chosen():
    golds = [f"--gold={CASES}/several-gold-flags/ref{number}.txt" for number in (0, 1)]
    run = CASES / "tab-columns-in-txt/three.txt"
    rows = rows_in_process("summarization", *golds, "--field", "run=3", run)
    assert rows["three"]["metrics"]["rouge1_f"] == 1


@pytest.mark.parametrize(
    "fault",
    [
        "def measure(self, totals): return {}",
        "def measure(self, totals): return {'score': 0.5}",
        "def measure(self, totals): return {'score': totals[0, :1]}",
        "def measure(self, totals): return {'score': ['high']}",
        "def measure(self, totals): return {'score': totals[:, 7]}",
        "def count(self, run, gold): return 1 / 0",
        "metrics = ()",
    ],
)
def test_a_faulty_plug_in_gives_one_message_with_its_kind_and_metric(tmp_path, fault):
    (tmp_path / "faulty.py").write_text(
        f"from trial import Trial\nclass Faulty(Trial):\n    name = 'faulty'\n    {fault}\n"
    )
    (info := tmp_path / "faulty-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[bakeoff.kinds]\nfaulty = faulty:Faulty\n")
    (tmp_path / "run").write_text('{"right": 50}')
    path = f"{tmp_path}:{PLUGIN}"
    done = bakeoff("score", "faulty", "--gold", "run", "run", "run", PYTHONPATH=path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "“faulty” is faulty" in line and "score" in line
