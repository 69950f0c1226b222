import json
import re
import shutil
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bakeoff.cli import app
from scoring.programs import trees
from tests.cli.command import bakeoff, scored_rows
from tests.programs import needs_sandbox

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = ROOT / "examples" / "morphemes"
GIVEN = ("--program", EXAMPLE / "scorer", "--gold", EXAMPLE / "gold.tsv")
QUICK = ("--option", "items=", "--no-sandbox")
SCORES = ("f_measure", "precision", "recall", "distance")


@pytest.fixture(autouse=True)
def folders(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@needs_sandbox
def test_the_example_gets_groups_and_a_run_that_fails_is_named(tmp_path):
    wrapped = {"ours/run.tsv": (EXAMPLE / "runs/endings.tsv").read_bytes()}
    Path("endings.zip").write_bytes(trees.pack(wrapped))
    Path("short.tsv").write_text("cats\tcat @@s\n")
    runs = ("endings.zip", "short.tsv", "absent.tsv", EXAMPLE / "runs/affixes.tsv")
    done = bakeoff("score", "program", *runs, *GIVEN, "--json", "--report", "report.html")
    board = json.loads(done.stdout)
    assert (done.returncode, board["significance"], board["metric"]) == (1, "halves", "f_measure")
    assert [(row["name"], row["group"]) for row in board["rows"]] == [
        ("affixes", 1),
        ("endings", 2),
    ]
    low, high = board["rows"][0]["interval"]
    assert 60 < low < board["rows"][0]["metrics"]["f_measure"] < high < 90
    assert re.search(r"Error: short.tsv: .*error.\n  The run has 1 lines, but 60", done.stderr)
    assert "no file “absent.tsv”" in done.stderr
    assert "73.95" in Path("report.html").read_text()


def test_the_manuals_first_example_works():
    page = (ROOT / "docs/how-to/use-your-own-scorer.md").read_text()
    Path("scorer").mkdir()
    for name, language in {"score.py": "python", "metadata.yaml": "yaml"}.items():
        block = re.search(rf"```{language}\n(.*?)```", page, re.S)[1]
        Path("scorer", name).write_text(textwrap.dedent(block))
    Path("gold.txt").write_text("a\nb\n" * 10)
    Path("first.txt").write_text("a\n" * 20)
    given = ("--program", "scorer", "--gold", "gold.txt", "--no-sandbox")
    row = scored_rows("program", "first.txt", *given)["first"]
    assert row["metrics"] == {"accuracy": 0.5} and row["interval"][0] < 0.5 < row["interval"][1]


def test_a_bare_script_scores_folders_by_the_columns_that_it_prints():
    Path("score.py").write_text(
        "import sys, pathlib\n"
        "top = pathlib.Path(sys.argv[1])\n"
        "same = [p.read_text() == (top / 'res' / p.name).read_text() for p in top.glob('ref/*')]\n"
        "print(f'wrong:{same.count(False)}\\nright:{sum(same)}')\n"
    )
    for folder, texts in {"gold": "ab", "v1.0": "ax", "v1.1/out": "ab"}.items():
        Path(folder).mkdir(parents=True)
        for name, text in zip(("en", "fr"), texts, strict=True):
            Path(folder, name).write_text(text)
    given = ("--program", "score.py", "--gold", "gold", "--metric", "right", "--no-sandbox")
    command = ("--option", "command=python3 score.py $input")
    done = bakeoff("score", "program", "v1.0", "v1.1", *given, *command, "--json")
    board = json.loads(done.stdout)
    assert (done.returncode, board["significance"]) == (0, "none")
    assert [(row["name"], row["metrics"], row["interval"]) for row in board["rows"]] == [
        ("v1.1", {"wrong": 0, "right": 2}, None),
        ("v1.0", {"wrong": 1, "right": 1}, None),
    ]
    assert "“right” ranks and higher is better" in done.stderr


def test_a_run_that_cannot_be_cut_keeps_its_rank():
    Path("odd").mkdir()
    shutil.copy(EXAMPLE / "runs/affixes.tsv", "odd/run.tsv")
    Path("odd/README").write_text("Ours\n")
    command = ("--option", "command=python3 score.py $gold $predictions/run.tsv", "--no-sandbox")
    named = ("--categories", EXAMPLE / "categories.txt")
    done = bakeoff("score", "program", "odd", *GIVEN, *command, *named)
    assert done.returncode == 0 and "73.95" in done.stdout
    assert re.search("Warning: odd: .*no interval. README: .*“whole”", done.stderr)


def test_without_a_sandbox_it_says_what_to_do(tmp_path):
    done = bakeoff("score", "program", EXAMPLE / "gold.tsv", *GIVEN, PATH=str(tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "Bubblewrap" in done.stderr and "--no-sandbox" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["program", *GIVEN[2:]], "with --program"),
        (["translation", *GIVEN], "--program has no use"),
        (["program", *GIVEN, "--field", "run=a"], "--field has no use"),
        (["program", *GIVEN, *QUICK, "--metric", "bleu"], "cannot be ranked by “bleu”"),
        (["program", *GIVEN, *QUICK, "--gold", EXAMPLE], "one folder, or several files"),
        (["program", *GIVEN, *QUICK, "--option", "seconds=x"], "--option: seconds"),
        (["program", *GIVEN[2:], *QUICK, "--program", EXAMPLE / "runs"], "no metadata.yaml"),
    ],
)
def test_a_wrong_command_is_refused_before_anything_runs(arguments, words):
    done = CliRunner().invoke(app, ["score", *map(str, arguments), "run.tsv"])
    assert words in str(done.exception)


def published(real_data, corpus, *flags, systems=None):
    """Each system's row, beside what was published for it."""
    folder = real_data / "sigmorphon22"
    expected = json.loads((folder / "expected.json").read_text())[corpus]
    for system in (systems := systems or list(expected)):
        shutil.copy(folder / "runs" / system / f"{corpus}.test.predictions", system)
    given = (*GIVEN[:2], "--gold", folder / "gold" / f"{corpus}.test.gold.tsv")
    rows = scored_rows("program", *systems, *given, *flags)
    return [(rows[system], expected[system]) for system in systems]


def scores(published):
    return pytest.approx({name: published[name] for name in SCORES}, abs=1e-9)


@pytest.mark.parametrize("corpus", ["ces.word", "ces.sentence", "mon.word", "mon.sentence"])
def test_the_example_gives_the_published_scores(real_data, corpus):
    for row, expected in published(real_data, corpus, *QUICK):
        assert row["metrics"] == scores(expected)


@needs_sandbox
@pytest.mark.parametrize(
    "system",
    ["DeepSPIN-2", *(pytest.param(x, marks=pytest.mark.thorough) for x in ("AUUH_B", "TueSeg"))],
)
def test_the_example_gives_the_published_scores_of_categories(real_data, system):
    lines = (real_data / "sigmorphon22/gold/mon.word.test.gold.tsv").read_bytes().splitlines()
    Path("categories.txt").write_bytes(b"\n".join(line.split(b"\t")[2] for line in lines))
    flags = ("--categories", "categories.txt")
    [(row, expected)] = published(real_data, "mon.word", *flags, systems=[system])
    assert row["categories"] == {name: scores(x) for name, x in expected["per_category"].items()}
    assert row["interval"][0] < expected["f_measure"] < row["interval"][1]
