"""A real site with the PKU task, on servers of the benchmark's own."""

import io
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path

import httpx
import numpy as np
import pytest

from tests.stack.servers import Postgres, Redis, Site, wait_for

EMBEDDED, CELERY = MODES = ("SQLite, embedded", "PostgreSQL, Celery")
BOARD = "/api/v1/tasks/pku/leaderboards/test/{track}/pku"
FILES = {
    "gold": "icwb2/gold/pku_test_gold.utf8",
    "input": "icwb2/testing/pku_test.utf8",
    "training": "icwb2/gold/pku_training_words.utf8",
}


class Pku:
    """A site and its users' side of it. Team n holds `tokens[n]`."""

    def __init__(self, site: Site, data: Path, teams: int, quota: int | None) -> None:
        self.site = site
        code = f"from benchmarks._site import seed; seed({str(data)!r}, {teams}, {quota})"
        self.tokens = site.python(code).split()
        self.http = httpx.Client(base_url=site.url, timeout=120, trust_env=False)
        paths = sorted(data.glob("icwb2-runs/pku/*"))
        self._outputs = [path.read_bytes().splitlines(keepends=True) for path in paths]

    def start(self, workers: int = 1) -> None:
        self.site.start_web()
        for _ in range(workers if "REDIS_URL" in self.site.env else 0):
            self.site.start_worker()
        self.settle()

    def settle(self) -> None:
        """Wait until nothing is left to score or rank."""

        def is_idle() -> bool:
            time.sleep(0.2)
            text = self.http.get("/metrics").text
            return "oldest_wait_seconds 0.0\n" in text and "lagging_boards 0.0\n" in text

        wait_for(is_idle, "the queue to empty", 600)

    def run_file(self, seed: int) -> bytes:
        """A run unlike any other: each line is that of one of the real segmenters."""
        choose = random.Random(seed).choice
        return b"".join(choose(lines) for lines in zip(*self._outputs, strict=True))

    def upload(self, team: int, file: bytes, track: str = "closed") -> httpx.Response:
        return self.http.post(
            "/api/v1/tasks/pku/submissions",
            headers={"Authorization": f"Bearer {self.tokens[team]}"},
            data={"phase": "test", "track": track, "corpus": "pku"},
            files={"file": ("run.txt", file)},
        )

    def upload_to_ranked(self, team: int, file: bytes) -> tuple[float, float]:
        """Seconds until the upload is accepted, and until its board shows it."""
        began = time.perf_counter()
        run = self.upload(team, file).raise_for_status().json()["id"]
        accepted = time.perf_counter() - began
        return accepted, seconds_until_scored(self.http, run, began)


def seconds_until_scored(http: httpx.Client, run: int, began: float) -> float:
    """A run is called scored only once its board has been ranked with it."""
    while (state := http.get(f"/api/v1/submissions/{run}").json()["state"]) != "scored":
        if state == "failed" or time.perf_counter() - began > 120:
            raise RuntimeError(f"Run {run} is {state}.")
        time.sleep(0.02)
    return time.perf_counter() - began


@contextmanager
def pku_site(
    data: Path, mode: str, *, teams: int, quota: int | None = None, slots: int = 2
) -> Iterator[Pku]:
    with empty_site(mode, slots) as site:
        yield Pku(site, data, teams, quota)


@contextmanager
def empty_site(mode: str, slots: int = 2) -> Iterator[Site]:
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        servers = {}
        try:
            if mode == CELERY:
                servers["postgres"] = stack.enter_context(Postgres())
                servers["redis"] = stack.enter_context(Redis())
        except pytest.skip.Exception as absent:
            raise SystemExit(f"This benchmark cannot run: {absent.msg}.") from None
        site = Site(folder, env={"BAKEOFF_SCORING_SLOTS": str(slots)}, **servers)
        with ExitStack() as on_failure:
            on_failure.callback(site.stop)
            yield site
            with redirect_stdout(io.StringIO()):  # Logs are of interest only after a failure.
                site.stop()


def seed(data: str, teams: int, quota: int | None) -> None:
    """Runs in a process that has the site open. Prints the teams' tokens."""
    from bakeoff.domain import accounts
    from bakeoff.domain.setup.bundles import importing, sources, spec
    from scoring import File
    from tests.stack.seed import enrol

    test_set = {"pku": {"gold": FILES["gold"], "input": FILES["input"]}}
    described = {
        "slug": "pku",
        "title": "PKU",
        "kind": "segmentation",
        "tracks": [{"slug": kind, "kind": kind} for kind in ("closed", "open")],
        "corpora": [{"slug": "pku", "name": "PKU", "training": FILES["training"]}],
        "phases": [{"slug": "test", "runs_total": quota, "data": test_set}],
    }
    bundle = sources.Bundle(
        spec.TaskSpec.model_validate(described), lambda name: File.read(Path(data, name))
    )
    organizer = accounts.create("organizer", email="", password=None, organizer=True)
    print(*enrol(importing.import_task(organizer, bundle).task, teams))


def ms(seconds: Sequence[float], percentile: int = 50) -> str:
    return f"{np.percentile(seconds, percentile) * 1000:,.0f} ms"


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))
