import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from examples.similarity.bakeoff_similarity import Scale, Similarity
from scoring import File, InputError, Kind, Metric, Scorer
from tests.cli.command import scored_rows
from tests.releases.plugin import FOLDER as RELEASED
from tests.releases.plugin import LabelOptions, Labels

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/similarity"
GUIDE = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder that holds the example package and that of release 1, as pip installs them."""
    target = tmp_path_factory.mktemp("plugin")
    offline = ["--no-build-isolation", "--no-index"] if find_spec("hatchling") else []
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", *offline]
    subprocess.run([*pip, "--target", target, EXAMPLE, RELEASED], check=True, timeout=300)
    return target


def similarity(gold):
    kind = Similarity()
    file = File("gold.txt", kind.join([*map(str, gold)]))
    return Scorer(kind, kind.clean(file, None, None, Scale(), pytest.fail))


def test_the_installed_example_ranks_runs_from_the_command_line(installed):
    rows = scored_rows(
        *("similarity", "--gold", "pairs/gold.txt", "--input", "pairs/input.txt"),
        *("--training", "pairs/training.txt", *sorted(EXAMPLE.glob("task/runs/*.txt"))),
        cwd=EXAMPLE / "task",
        PYTHONPATH=str(installed),
    )
    gold = np.loadtxt(EXAMPLE / "task/pairs/gold.txt")
    mean = np.loadtxt(EXAMPLE / "task/pairs/training.txt").mean()
    rmse = np.sqrt(np.mean((gold - mean) ** 2))
    assert rows["baseline"]["metrics"] == {"pearson": None, "rmse": pytest.approx(rmse)}
    assert rows["length"]["rank"] == 3
    assert rows["words"]["group"] < rows["length"]["group"]


@pytest.mark.parametrize("seed", range(3))
def test_the_example_gives_the_values_of_numpy(seed):
    gold, run = np.random.default_rng(seed).uniform(0, 5, (2, 30))
    assert similarity(gold).score([*map(str, run)]).metrics == pytest.approx(
        {"pearson": np.corrcoef(gold, run)[0, 1], "rmse": np.sqrt(np.mean((gold - run) ** 2))}
    )


@pytest.mark.parametrize(
    ("run", "message"),
    [("1 2 6", "Line 3 of run is “6”"), ("1 nan 2", "Line 2"), ("1 2", "2 ratings for 3 pairs")],
)
def test_the_example_refuses_a_run_that_does_not_fit(run, message):
    with pytest.raises(InputError, match=message):
        similarity([0, 1, 2]).score(run.split())


def scorer(gold, **options):
    kind = Labels()
    file = File("gold.txt", kind.join(gold))
    return Scorer(kind, kind.clean(file, None, None, LabelOptions(**options), pytest.fail))


@pytest.mark.parametrize("metric", ["macro_f", "error_rate"])
def test_the_plugin_of_release_1_ranks_runs_from_the_command_line(installed, metric):
    rows = scored_rows(
        *f"labels --metric {metric} --gold reviews/gold.txt --input reviews/input.txt".split(),
        *("--training", "reviews/training.txt", *sorted(RELEASED.glob("task/runs/*.txt"))),
        cwd=RELEASED / "task",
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


def test_the_plugin_of_release_1_gives_the_values_worked_out_by_hand():
    metrics = scorer("aaab", classes="a, b, unused").score(list("aabb")).metrics
    assert metrics == pytest.approx(
        {"accuracy": 3 / 4, "macro_f": (4 / 5 + 2 / 3) / 2, "error_rate": 1 / 4}
    )


@pytest.mark.parametrize(
    ("run", "message"), [("aaB", "Label 3 of the run is “B”"), ("ab", "2 labels for 3 items")]
)
def test_the_plugin_of_release_1_refuses_a_run_that_does_not_fit(run, message):
    with pytest.raises(InputError, match=message):
        scorer("aab").score(list(run))


@pytest.mark.parametrize(
    ("language", "file"), [("python", "bakeoff_similarity.py"), ("toml", "pyproject.toml")]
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
    private = {"open", "runs_program"}  # Only the kind `program` has a use for these.
    assert to_override - private <= set(re.findall(r"`(\w+)`", GUIDE))
