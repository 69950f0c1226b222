"""Bakeoff installed outside the checkout, and a kind installed outside Bakeoff."""

import json
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.stack.servers import Site, program, wait_for

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, text=True, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(python, *what):
    pip = [sys.executable, "-m", "pip", "--python", python, "install"]
    run(*pip, "--no-deps", "--no-build-isolation", "--ignore-installed", *what)


@pytest.fixture
def venv(tmp_path):
    """An environment with this one's dependencies, in which the checkout cannot be imported."""
    folder = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


@pytest.fixture(params=["wheel", "git"])
def package(request, tmp_path):
    if request.param == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT)
        return next(tmp_path.glob("*.whl"))
    program("git")
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


def serve(site, venv, *flags):
    site.env.pop("PYTHONPATH", None)
    web = site.spawn("web", [venv / "bakeoff", "serve", "--port", site.port, *flags])
    web.wait_until(lambda: "Bakeoff is at" in web.output)
    return httpx.Client(base_url=site.url, trust_env=False, timeout=60)


def ranked(client, board, count):
    def rows():
        found = client.get(f"/api/v1/tasks/{board}").json()["rows"]
        return len(found) == count and found

    return wait_for(rows, "the board to fill")


def test_the_installed_package_serves_the_demo(package, venv, tmp_path):
    install(venv / "python", package)
    imported = run(venv / "python", "-c", "import bakeoff; print(bakeoff.__file__)", cwd=tmp_path)
    assert imported.startswith(str(tmp_path))
    with Site(tmp_path / "site") as site, serve(site, venv, "--demo") as client:
        rows = ranked(client, "demo-summarization/leaderboards/test/open/news", 8)
        assert len({row["group"] for row in rows} - {None}) > 1
        page = client.get("/tasks/demo-summarization/leaderboards/test/open/news/").text
        assert "Baseline" in page
        for asset in re.findall(r'"(/static/[^"]+)"', page):
            assert client.get(asset).status_code == 200
        assert "排行榜" in client.get("/", headers={"Accept-Language": "zh-CN"}).text


def test_a_third_kind_runs_to_a_ranked_board(venv, tmp_path):
    example = ROOT / "tests/releases/1.0.0/labels"
    install(venv / "python", ROOT, example)
    runs = sorted((example / "task/runs").glob("*.txt"))
    with Site(tmp_path / "site") as site, serve(site, venv) as client:

        def bakeoff(*args):
            return run(venv / "bakeoff", *args, env=site.env, cwd=tmp_path)

        for number, file in enumerate(runs):
            bakeoff("user", "create", f"user{number}", "--email", f"{number}@example.org")
            if number == 0:
                bakeoff("task", "import", example / "task", "--owner", "user0")
            token = {"Authorization": f"Bearer {bakeoff('user', 'token', f'user{number}').strip()}"}
            client.post("/api/v1/tasks/labels/teams", json={"name": file.stem}, headers=token)
            board = {"phase": "test", "track": "open", "corpus": "reviews"}
            sent = client.post(
                "/api/v1/tasks/labels/submissions",
                data=board,
                files={"file": file.read_bytes()},
                headers=token,
            )
            assert sent.status_code == 202
        rows = ranked(client, "labels/leaderboards/test/open/reviews", len(runs) + 1)
        data = [
            f"--{name}={example}/task/reviews/{name}.txt" for name in ("gold", "input", "training")
        ]
        offline = bakeoff("score", "labels", *data, "--json", *runs)
        for path in (
            "",
            "leaderboards/test/open/reviews/",
            "results/test/",
            "results/test/paper.zip",
        ):
            assert client.get(f"/tasks/labels/{path}").status_code == 200
    keys = ("role", "rank", "group", "rank_range", "metrics")
    assert [[row[key] for key in keys] for row in rows] == [
        [row[key] for key in keys] for row in json.loads(offline)["rows"]
    ]
