"""What a site adds to the time that an organizer's program takes by itself."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import httpx
import numpy as np

from benchmarks._site import MODES, empty_site, header, ms, row, seconds_until_scored
from tests.stack.servers import wait_for

UPLOADS = 40
_PENDING = """
SELECT id FROM bakeoff_halving WHERE finished_at IS NULL
UNION SELECT id FROM bakeoff_board WHERE ranked_revision < revision
"""
SCORER = """
import sys
gold, run = (open(path).readlines() for path in sys.argv[1:3])
print("accuracy:", sum(ours == theirs for ours, theirs in zip(gold, run)) / len(gold))
"""


def run(data: Path) -> None:
    print(
        f"{UPLOADS} runs for a program that compares 100 lines, one after another over HTTP. Each\n"
        "is timed until the API says that it is on the board, and is then run bare. On a quiet\n"
        "site a run is sent once the last has its interval. On a busy one, halves pile up.\n"
        "The first upload after the start is included."
    )
    header("Mode", "Site", "Bare, median", "Added, median", "Added, p95", "Added, worst")
    for mode, load in product(MODES, ("Quiet", "Busy")):
        on_site, bare = np.array(list(_times(mode, is_quiet=load == "Quiet"))).T
        added = (on_site - np.median(bare)).tolist()
        row(mode, load, ms(bare.tolist()), ms(added), ms(added, 95), ms(added, 100))


def _times(mode: str, *, is_quiet: bool) -> Iterator[tuple[float, float]]:
    with empty_site(mode) as site, httpx.Client(base_url=site.url, trust_env=False) as http:
        seed = f"from tests.stack import seed; print(*seed.with_program(source={SCORER!r}))"
        tokens = site.python(seed).split()
        site.start_web()
        if "REDIS_URL" in site.env:
            site.start_worker()
        for n in range(UPLOADS):
            text = "yes\n" * n + "no\n" * (100 - n)
            yield _on_site(http, tokens[n % len(tokens)], text), _bare(text)
            if is_quiet:
                wait_for(lambda: not site.query(_PENDING), "the halves")


def _on_site(http: httpx.Client, token: str, text: str) -> float:
    began = time.perf_counter()
    answer = http.post(
        "/api/v1/tasks/cws/submissions",
        headers={"Authorization": f"Bearer {token}"},
        data={"phase": "test", "track": "closed", "corpus": "news"},
        files={"file": ("run.txt", text)},
    )
    return seconds_until_scored(http, answer.raise_for_status().json()["id"], began)


def _bare(text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "score.py").write_text(SCORER)
        Path(folder, "run.txt").write_text(text)
        command = [sys.executable, "-S", "score.py", "run.txt", "run.txt"]
        began = time.perf_counter()
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - began
