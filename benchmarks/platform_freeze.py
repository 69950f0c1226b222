"""What a switch of versions and a freeze of 5,000 teams do to other uploads."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path

import httpx
import numpy as np

from benchmarks._site import MODES, Pku, header, ms, pku_site, row
from tests.stack.servers import wait_for

TEAMS = 5000
ROUNDS = 3
_UPLOADERS = 20
_IDLE = "Nothing"
_UNFINISHED = "SELECT id FROM bakeoff_evaluation WHERE state IN ('queued', 'scoring')"
_ACTS = {
    "Switch": "/tasks/pku/manage/correction/switch/",
    "Freeze": "/tasks/pku/manage/release/crowd/freeze/",
}


def run(data: Path) -> None:
    print(
        f"An organizer switches a closed phase of {TEAMS:,} teams to new gold and freezes it,\n"
        f"{ROUNDS} times over. Meanwhile PKU runs go to another phase of the same task, one after\n"
        "another. Each is timed until it is accepted, and compared with those sent in between."
    )
    header("Mode", "Meanwhile", "It takes", "Uploads", "Median", "Ratio", "Worst", "Ratio")
    for mode in MODES:
        with pku_site(data, mode, teams=_UPLOADERS) as pku:
            acts, uploads = _measure(pku, data)
        usual = uploads[_IDLE]
        for name, times in uploads.items():
            cells = []
            for percentile in (50, 100):
                ratio = np.percentile(times, percentile) / np.percentile(usual, percentile)
                cells += [ms(times, percentile), f"{ratio:.1f}×"]
            row(mode, name, ms(acts[name]), len(times), *cells)


def _measure(pku: Pku, data: Path) -> tuple[dict[str, list[float]], dict[str, list[float]]]:
    """The seconds that each act took, and those of the uploads during it."""

    def inside(call: str, number: int) -> str:
        module = "from benchmarks import platform_freeze"
        return pku.site.python(f"{module}; platform_freeze.{call}({str(data)!r}, {number})")

    cookies = {"sessionid": inside("gather", TEAMS).strip(), "csrftoken": "t" * 32}
    pku.start()
    acts, uploads, seeds = defaultdict(list), defaultdict(list), count()
    with httpx.Client(base_url=pku.site.url, cookies=cookies, timeout=120, trust_env=False) as http:
        form = {"csrfmiddlewaretoken": cookies["csrftoken"]}
        todo = {_IDLE: partial(time.sleep, 2)}
        todo |= {name: partial(http.post, path, data=form) for name, path in _ACTS.items()}
        pku.upload_to_ranked(0, pku.run_file(next(seeds)))
        for number in range(ROUNDS):
            inside("correct", number + 1)
            wait_for(lambda: not pku.site.query(_UNFINISHED), "the new baseline and topline")
            for name, act in todo.items():
                pku.settle()
                seconds, during = _during(pku, act, seeds)
                acts[name].append(seconds)
                uploads[name] += during
            # A correction that still waited would have refused the freeze.
            assert pku.http.get("/api/v1/tasks/pku/leaderboards/crowd/open/pku").json()["frozen"]
    return acts, uploads


def _during(pku: Pku, act: Callable[[], object], seeds: Iterator[int]) -> tuple[float, list[float]]:
    uploads, began = [], time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        seconds = pool.submit(lambda: (act(), time.perf_counter() - began)[1])
        while not seconds.done():
            seed = next(seeds)
            file, sent = pku.run_file(seed), time.perf_counter()
            pku.upload(seed % _UPLOADERS, file).raise_for_status()
            uploads.append(time.perf_counter() - sent)
            time.sleep(0.05)
    return seconds.result(), uploads


def gather(data: str, teams: int) -> None:
    """Runs in a process that has the site open. Prints the organizer's session key."""
    from django.test import Client

    from benchmarks._crowd import Crowd

    crowd, client = Crowd(Path(data)), Client()
    crowd.gather(teams)
    client.force_login(crowd.viewer.user)
    print(client.session.session_key)


def correct(data: str, joins: int) -> None:
    """Runs in a process that has the site open. Undoes the last round, as no organizer could."""
    from bakeoff.models import Entry, Phase
    from benchmarks._crowd import Crowd

    Phase.objects.update(frozen_at=None)
    Entry.objects.update(official=None, frozen_name="", preference=[], noted_at=None)
    Crowd(Path(data)).correct(joins)
