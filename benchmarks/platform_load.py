"""What one user's worst requests cost the web server, and everyone else."""

import gzip
import re
import socket
import statistics
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx

from benchmarks._site import EMBEDDED, MODES, Pku, header, ms, pku_site, row
from tests.stack.servers import wait_for

MIB = 1 << 20
AT_ONCE = 8
TEAMS = 100
ROUNDS = 7
PAPER = "/tasks/pku/results/test/paper.zip"


def run(data: Path) -> None:
    print(
        "Wrong files, on SQLite. Memory is the peak resident size since the start, from /proc.\n"
        "A page is asked for while the files are checked."
    )
    header("Files", "Answers", "Last answer", "Page", "Web process", "Largest child", "Message")
    ids = gzip.compress(b"101 2769 812 1599 3614 102\n" * (100 * MIB // 27))
    lists = gzip.compress(b"[" + b"[]," * (250 * MIB // 3) + b"[]]")
    wrong = "错误 的 文件 ， 不是 测试 集 。\n".encode()
    for name, task, route, files in [
        ("A gzip of 100 MiB of token ids", "pku", "submissions", [ids]),
        ("The same, to a summarization task", "news", "submissions", [ids]),
        ("A gzip of 250 MiB of `[[],[],…]`", "news", "submissions", [lists]),
        ("The same, as an archive of runs", "news", "archives", [lists]),
        ("Eight wrong 56 MiB files", "pku", "submissions", [wrong * (56 * MIB // len(wrong))] * 8),
    ]:
        with pku_site(data, EMBEDDED, teams=AT_ONCE) as pku:
            pku.site.python("from benchmarks.platform_load import add_news; add_news()")
            pku.start()
            row(name, *_refuse(pku, f"/api/v1/tasks/{task}/{route}", files))

    print(
        f"\n{AT_ONCE} visitors ask for the paper of {TEAMS} teams on two boards, and hang up.\n"
        f"A run is uploaded 0.3 s later. Times are medians of {ROUNDS} rounds, on new revisions."
    )
    header("Mode", "Upload, usual", "Upload, meanwhile", "Ratio", "Build", "Builds a round")
    for mode in MODES:
        with pku_site(data, mode, teams=TEAMS) as pku:
            pku.start()
            row(mode, *_hang_up(pku))


def _refuse(pku: Pku, route: str, files: Sequence[bytes]) -> list[str]:
    def send(team: int) -> httpx.Response:
        place = {"phase": "test", "track": "closed", "corpus": "pku"}
        return pku.http.post(
            route,
            headers={"Authorization": f"Bearer {pku.tokens[team]}"},
            data={"phase": "test"} if route.endswith("archives") else place,
            files={"file": ("run.json" if "news" in route else "run.txt", files[team])},
        )

    began, pages, web, largest = time.perf_counter(), [], pku.site.web.pid, 0
    with ThreadPoolExecutor(len(files)) as senders:
        sent = [senders.submit(send, team) for team in range(len(files))]
        while not all(each.done() for each in sent):
            pages.append(pku.http.get("/tasks/pku/").raise_for_status().elapsed.total_seconds())
            time.sleep(0.05)
            with suppress(OSError, IndexError):  # One that ran out of memory is being replaced.
                largest = max(largest, *map(_peak, _children(web)))
    answers = [each.result() for each in sent]
    return [
        ", ".join(sorted({str(each.status_code) for each in answers})),
        f"{time.perf_counter() - began:.1f} s",
        ms(pages),
        f"{_peak(web):,} MiB",
        f"{largest:,} MiB",
        _message(answers[0].json())[:100],
    ]


def _message(answer: dict[str, Any]) -> str:
    return answer.get("detail") or answer["files"][0]["error"]


def _children(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for each in lists for child in each.read_text().split()]


def _peak(pid: int) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) >> 10


def _hang_up(pku: Pku) -> list[str]:
    for number in range(2 * TEAMS):
        track = "open" if number >= TEAMS else "closed"
        pku.upload(number % TEAMS, pku.run_file(number), track).raise_for_status()
    pku.settle()
    usual, meanwhile, builds = [], [], []
    for number in range(ROUNDS):
        first, second = (pku.run_file(1000 * each + number) for each in (1, 2))
        usual.append(pku.upload_to_ranked(number, first)[0])
        pku.settle()
        began = time.perf_counter()
        for _ in range(AT_ONCE):
            with socket.create_connection(("127.0.0.1", pku.site.port)) as visitor:
                visitor.sendall(f"GET {PAPER} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
                time.sleep(0.01)
        time.sleep(0.3)
        meanwhile.append(pku.upload_to_ranked(number, second)[0])
        wait_for(lambda: _built(pku) > len(builds), "the build")
        builds.append(time.perf_counter() - began)
        pku.settle()
    ratio = statistics.median(meanwhile) / statistics.median(usual)
    return [ms(usual), ms(meanwhile), f"{ratio:.1f}×", ms(builds), f"{_built(pku) / ROUNDS:g}"]


def _built(pku: Pku) -> int:
    return sum(each.output.count('"message": "built"') for each in pku.site.processes)


def add_news() -> None:
    """Runs in a process that has the site open. Enters every team in a summarization task too."""
    from bakeoff.access import Viewer
    from bakeoff.domain import accounts
    from bakeoff.domain.setup.bundles import importing, sources, spec
    from bakeoff.domain.teams import teams
    from scoring import File

    described = {
        "slug": "news",
        "title": "News",
        "kind": "summarization",
        "tracks": [{"slug": "closed", "kind": "closed"}],
        "corpora": [{"slug": "pku", "name": "News"}],
        "phases": [{"slug": "test", "data": {"pku": {"gold": "gold.txt"}}}],
    }
    gold = File("gold.txt", b"The river rose overnight.\nThe bridge is closed.\n")
    bundle = sources.Bundle(spec.TaskSpec.model_validate(described), lambda _name: gold)
    task = importing.import_task(accounts.named("organizer"), bundle).task
    for number in range(AT_ONCE):
        teams.create(Viewer(accounts.named(f"user{number}"), task), name=f"Team {number}")
