import re

import pytest

from bakeoff.reports import report
from scoring import File, leaderboard
from tests.cli.command import bakeoff
from tests.reports.documents import KIND, labels, scorer

GOLD = "我们 喜欢 北京\n今天 下雨\n" * 40


@pytest.fixture
def folder(tmp_path):
    files = {
        "gold.txt": GOLD,
        "train.txt": "我们 喜欢\n",
        "<img src=x>.txt": GOLD.replace("喜欢", "喜 欢"),
        "poor.txt": GOLD.replace("喜欢", "喜 欢").replace("今天 ", "今天"),
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def score(folder, *arguments):
    command = ["score", "segmentation", "--gold", "gold.txt", "--training", "train.txt"]
    return bakeoff(*command, *arguments, cwd=folder, BAKEOFF_DATA_DIR=str(folder / "data"))


def test_the_report_is_one_file_that_needs_and_creates_nothing_else(folder):
    before = set(folder.iterdir())
    done = score(folder, "--report", "report.html", "<img src=x>.txt", "poor.txt")
    assert done.returncode == 0, done.stderr
    assert "poor" in done.stdout
    assert set(folder.iterdir()) - before == {folder / "report.html"}
    html = (folder / "report.html").read_text(encoding="utf-8")
    for part in ("Group 1", "<svg", "Which runs differ", "Kinds of error", "every run misses"):
        assert part in html
    assert "&lt;img src=x&gt; is better than poor by" in html
    assert '<mark class="missed">喜欢</mark>' in html
    assert not re.search(r"<(img|script|link)|url\(|@import", html)
    links = set(re.findall(r'href="([^"]*)"', html))
    assert links and links <= {f"#{anchor}" for anchor in re.findall(r' id="([^"]*)"', html)}


def test_a_forgotten_report_name_does_not_overwrite_a_run(folder):
    before = (folder / "poor.txt").read_bytes()
    done = score(folder, "--report", "poor.txt", "gold.txt")
    assert done.returncode == 1 and "ends in .html" in done.stderr
    assert (folder / "poor.txt").read_bytes() == before


def test_one_run_of_a_kind_without_views_or_baselines_gets_a_report():
    made, file = scorer(), File("only.txt", KIND.join(labels(range(10))))
    document = leaderboard(made, {"only": made.score(file)}, baselines=False)
    html = report.render(made, document, {"only": file})
    assert "<strong>0.950</strong>" in html and "has no error analysis" in html
    assert "<h2>Comparisons" not in html
