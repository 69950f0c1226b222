"""Reading a large board, and ranking a new run into it."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks._site import BOARD, FILES, MODES, Pku, header, ms, pku_site, row

SIZES = (100, 1000)
READS = 100
NEW_RUNS = 7
_BOARD = BOARD.format(track="closed")


def run(data: Path) -> None:
    print(
        "One PKU run per team: one of five real segmenters, with 5% of its sentences from any\n"
        f"of them. Reads are medians of {READS} requests for the full JSON, with a token.\n"
        "Ranking is the worker's job alone: both significance methods and the list of all runs.\n"
        f"It and the whole way from upload to ranked are medians of {NEW_RUNS}."
    )
    header(
        *("Mode", "Teams", "Groups", "Queries", "JSON", "Read", "Read, 304"),
        *("Ranking", "Upload to ranked"),
    )
    for mode in MODES:
        for teams in SIZES:
            with pku_site(data, mode, teams=teams) as pku:
                row(mode, f"{teams:,}", *_measure(pku, data))


def _measure(pku: Pku, data: Path) -> list[object]:
    code = f"from benchmarks.platform_board import fill; fill({str(data)!r}, {pku.tokens[0]!r})"
    inside = json.loads(pku.site.python(code))
    pku.start()
    headers = {"Authorization": f"Bearer {pku.tokens[0]}"}
    first = pku.http.get(_BOARD, headers=headers)
    groups = [each["group"] for each in first.json()["rows"] if each["role"] == "run"]
    assert len(groups) == len(pku.tokens)

    def read(status: int, **more: str) -> None:
        assert pku.http.get(_BOARD, headers=headers | more).status_code == status

    full = _times(lambda: read(200), READS)
    unchanged = _times(lambda: read(304, **{"If-None-Match": first.headers["ETag"]}), READS)
    whole_way = [pku.upload_to_ranked(n, pku.run_file(n))[1] for n in range(NEW_RUNS)]
    facts = [max(groups), inside["queries"], f"{len(first.content) / 1000:,.0f} kB"]
    return [*facts, ms(full), ms(unchanged), ms(inside["ranking"]), ms(whole_way)]


def fill(data: str, token: str) -> None:
    """Runs in a process that has the site open: scores a run for each team, and times ranking."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    from bakeoff.domain.leaderboards import computing
    from bakeoff.models import Board, Team

    board = Board.objects.with_related().get(track__slug="closed")
    add_run = _simulator(Path(data), board)
    teams, ranking = list(Team.objects.all()), []
    for at, team in enumerate(teams):
        add_run(team)
        if at >= len(teams) - NEW_RUNS - 1:
            ranking += _times(lambda: computing.rank(board.pk), 1)
    with CaptureQueriesContext(connection) as queries:
        assert Client().get(_BOARD, headers={"Authorization": f"Bearer {token}"}).status_code == 200
    print(json.dumps({"queries": len(queries), "ranking": ranking[1:]}))


def _simulator(data: Path, board: Any) -> Callable[[Any], None]:
    """Stores a team's run as a worker would, from real per-sentence counts."""
    from django.utils import timezone

    from bakeoff.domain import files
    from bakeoff.domain.evaluation import evaluations
    from bakeoff.jobs import work
    from bakeoff.jobs.slot import Slot
    from bakeoff.models import Entry, Submission
    from scoring import File, Result, prepare

    slot = Slot()
    work.drain(slot)  # The baseline and the topline.
    slot.process.stop()
    scorer = prepare("segmentation", **{name: data / path for name, path in FILES.items()})
    real = np.stack([scorer.score(p).statistics for p in sorted(data.glob("icwb2-runs/pku/*"))])
    file, random = files.saved(files.store(File("run.txt", b""))), np.random.default_rng(1)

    def add_run(team: Any) -> None:
        systems, items = real.shape[:2]
        own = random.random(items) < 0.95
        picks = np.where(own, team.pk % systems, random.integers(systems, size=items))
        statistics = real[picks, np.arange(items)]
        result = Result(scorer.kind.summarise(statistics), [], "", statistics, scorer.kind)
        entry = Entry.objects.create(team=team, board=board)
        run = Submission.objects.create(
            entry=entry, file=file, name="run", received_at=timezone.now()
        )
        run.current = evaluations.enqueue(board.test_set.version, run)
        run.save()
        scores = evaluations.Scores(result.metrics, statistics, result.replicates)
        evaluations.finish(evaluations.claim(run.current_id), scores)

    return add_run


def _times(action: Callable[[], object], count: int) -> list[float]:
    times = []
    for _ in range(count):
        began = time.perf_counter()
        action()
        times.append(time.perf_counter() - began)
    return times
