import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from examples.labels.bakeoff_labels import LabelOptions, Labels
from scoring import File, InputError, Kind, Metric, Scorer
from tests.cli.command import scored_rows

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/labels"
GUIDE = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the example package, as pip installs it."""
    target = tmp_path_factory.mktemp("plugin")
    offline = ["--no-build-isolation", "--no-index"] if find_spec("hatchling") else []
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", *offline]
    subprocess.run([*pip, "--target", target, EXAMPLE], check=True, timeout=300)
    return target


def scorer(gold, **options):
    kind = Labels()
    file = File("gold.txt", kind.join(gold))
    return Scorer(kind, kind.clean(file, None, None, LabelOptions(**options), pytest.fail))


@pytest.mark.parametrize("metric", ["macro_f", "error_rate"])
def test_an_installed_kind_ranks_runs_from_the_command_line(installed, metric):
    rows = scored_rows(
        *f"labels --metric {metric} --gold reviews/gold.txt --input reviews/input.txt".split(),
        *("--training", "reviews/training.txt", *sorted(EXAMPLE.glob("task/runs/*.txt"))),
        cwd=EXAMPLE / "task",
        PYTHONPATH=str(installed),
    )
    runs = [row for row in rows.values() if row["role"] == "run"]
    assert [(row["name"], row["rank"]) for row in runs] == [
        ("negation", 1),
        ("keywords", 2),
        ("length", 3),
    ]
    assert rows["negation"]["group"] < rows["length"]["group"]
    assert (rows["negation"]["beats_baseline"], rows["length"]["beats_baseline"]) == (True, False)
    assert rows["baseline"]["metrics"]["accuracy"] == 18 / 40


def test_the_example_gives_the_values_worked_out_by_hand():
    metrics = scorer("aaab", classes="a, b, unused").score(list("aabb")).metrics
    assert metrics == pytest.approx(
        {"accuracy": 3 / 4, "macro_f": (4 / 5 + 2 / 3) / 2, "error_rate": 1 / 4}
    )


@pytest.mark.parametrize(
    ("run", "message"), [("aaB", "Label 3 of the run is “B”"), ("ab", "2 labels for 3 items")]
)
def test_the_example_refuses_a_run_that_does_not_fit(run, message):
    with pytest.raises(InputError, match=message):
        scorer("aab").score(list(run))


@pytest.mark.parametrize(
    ("language", "file"), [("python", "bakeoff_labels.py"), ("toml", "pyproject.toml")]
)
def test_the_code_in_the_guide_is_the_code_of_the_example(language, file):
    source = (EXAMPLE / file).read_text(encoding="utf-8")
    blocks = re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)
    assert blocks
    for block in blocks:
        assert " ".join(block.split()) in " ".join(source.split())


def test_the_guide_lists_the_whole_protocol():
    members = {*vars(Kind), *Kind.__annotations__, *Metric.__annotations__}
    to_override = {name for name in members if not name.startswith("_")} - {"metric", "summarise"}
    assert to_override <= set(re.findall(r"`(\w+)`", GUIDE))
