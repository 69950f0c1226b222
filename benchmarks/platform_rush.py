"""The last minute before a deadline, and how fast workers clear a backlog."""

import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx

from benchmarks._site import BOARD, CELERY, EMBEDDED, Pku, header, ms, pku_site, row
from tests.stack.servers import BAKEOFF

TEAMS, QUOTA, OVER_QUOTA = 100, 3, 20
UPLOADS = TEAMS * QUOTA
SECONDS = 60
READERS = 4
SETUPS = {
    "Embedded, two slots": (EMBEDDED, 0, 2),
    "Celery, one worker": (CELERY, 1, 1),
    "Celery, two workers": (CELERY, 2, 1),
}


def run(data: Path) -> None:
    print(
        f"{TEAMS} teams send {QUOTA} different PKU runs each within {SECONDS} s, a team's all at "
        f"once. {OVER_QUOTA} of them\nsend one more than their quota. {READERS} readers each fetch "
        "the board five times a second.\nCelery workers have one slot each. For throughput, "
        f"{UPLOADS} more runs are queued while the workers\nare stopped, and timed from the first "
        "result to the last. Clients share the machine."
    )
    header(
        *("Setup", "Accepted", "Refused", "5xx", "Lost", "Over quota", "Upload, p95"),
        *("Read, p95", "Last ranked after", "Runs a second"),
    )
    for name, (mode, workers, slots) in SETUPS.items():
        with pku_site(data, mode, teams=TEAMS, quota=QUOTA, slots=slots) as pku:
            pku.start(workers)
            row(name, *_rush(pku), f"{_throughput(pku, workers):.1f}" if workers else "–")


def _rush(pku: Pku) -> list[object]:
    teams = [team for team in range(TEAMS) for _ in range(QUOTA + (team < OVER_QUOTA))]
    files = [pku.run_file(seed) for seed in range(len(teams))]
    board, done, reads = BOARD.format(track="closed"), threading.Event(), []

    def keep_reading() -> None:
        while not done.wait(0.2):
            reads.append(pku.http.get(board))

    with ThreadPoolExecutor(READERS + 64) as pool:
        readers = [pool.submit(keep_reading) for _ in range(READERS)]
        try:
            began, sending = time.monotonic(), []
            for team, file in zip(teams, files, strict=True):
                time.sleep(max(0, began + team * SECONDS / TEAMS - time.monotonic()))
                sending.append(pool.submit(pku.upload, team, file))
            uploads = [each.result() for each in sending]
            pku.settle()
            ranked = time.monotonic() - began
        finally:
            done.set()
        for reader in readers:
            reader.result()
    accepted = {each.json()["id"] for each in uploads if each.status_code == 202}
    rows = [r for r in pku.http.get(f"{board}?runs=all").json()["rows"] if r["role"] == "run"]
    return [
        len(accepted),
        sum(each.status_code == 429 for each in uploads),
        sum(each.is_server_error for each in uploads + reads),
        len(accepted - {each["id"] for each in rows}),
        sum(count > QUOTA for count in Counter(each["team"] for each in rows).values()),
        _p95(uploads),
        _p95(reads),
        f"{ranked:.1f} s",
    ]


def _p95(responses: list[httpx.Response]) -> str:
    return ms([each.elapsed.total_seconds() for each in responses], 95)


def _throughput(pku: Pku, workers: int) -> float:
    for worker in pku.site.processes[1:]:
        worker.stop()
    for n in range(UPLOADS):
        last = pku.upload(n % TEAMS, pku.run_file(n), "open").raise_for_status().json()["id"]
    for _ in range(workers):
        pku.site.spawn("worker", [BAKEOFF, "worker"])
    pku.settle()
    ((count, first, final),) = pku.site.query(
        "SELECT count(*), min(finished_at), max(finished_at) FROM bakeoff_evaluation "
        f"WHERE state = 'scored' AND submission_id > {last - UPLOADS}"
    )
    assert count == UPLOADS
    return (count - 1) / (final - first).total_seconds()
