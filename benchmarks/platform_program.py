"""What a site adds to the time that an organizer's program takes by itself."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import numpy as np

from benchmarks._site import MODES, empty_site, header, ms, row, seconds_until_scored

UPLOADS = 60
SCORER = """
import sys
gold, run = (open(path).readlines() for path in sys.argv[1:3])
print("accuracy:", sum(ours == theirs for ours, theirs in zip(gold, run)) / len(gold))
"""


def run(data: Path) -> None:
    print(
        f"{UPLOADS} runs for a program that compares 100 lines, one after another over HTTP, each\n"
        "timed until the API says that it is on the board, and then run bare. Earlier runs'\n"
        "halves are being scored meanwhile. The first upload after the start is included."
    )
    header("Mode", "Bare, median", "Added, median", "Added, p95", "Added, worst")
    for mode in MODES:
        with empty_site(mode) as site, httpx.Client(base_url=site.url, trust_env=False) as http:
            seed = f"from tests.stack import seed; print(*seed.with_program(source={SCORER!r}))"
            tokens = site.python(seed).split()
            site.start_web()
            if "REDIS_URL" in site.env:
                site.start_worker()
            texts = ["yes\n" * n + "no\n" * (100 - n) for n in range(UPLOADS)]
            times = [
                (_on_site(http, tokens[n % len(tokens)], text), _bare(text))
                for n, text in enumerate(texts)
            ]
        on_site, bare = np.array(times).T
        added = (on_site - np.median(bare)).tolist()
        row(mode, ms(bare.tolist()), ms(added), ms(added, 95), ms(added, 100))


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
