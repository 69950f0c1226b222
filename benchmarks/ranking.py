"""Ranking one new run into a board of thousands, and ranking that board from scratch."""

import json
import statistics
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

from benchmarks._site import EMBEDDED, header, pku_site, row

SIZES = (500, 5000)
#: The share of a run's sentences that come from its team's own segmenter.
BOARDS = {"Five kinds of system": 0.95, "All equally good": 0.0}
TRIES = 5


def run(data: Path) -> None:
    print(
        "The worker's whole job on SQLite: both significance methods and the list of all runs.\n"
        f"The new run replaces its team's primary one. CPU times are medians of {TRIES}."
    )
    header("Board", "Work", *(f"{size:,} teams" for size in SIZES), "Ratio", "Peak memory")
    for name, own in BOARDS.items():
        small, large = (_in_a_site(data, teams, own) for teams in SIZES)
        for work, (seconds, peak) in large.items():
            times = (f"{each * 1000:,.0f} ms" for each in (small[work][0], seconds))
            row(name, work, *times, f"{seconds / small[work][0]:.1f}×", f"{peak / 2**20:.0f} MiB")


def _in_a_site(data: Path, teams: int, own: float) -> dict[str, list[float]]:
    with pku_site(data, EMBEDDED, teams=0) as pku:
        code = f"from benchmarks.ranking import measure; measure({str(data)!r}, {teams}, {own})"
        return json.loads(pku.site.python(code))


def measure(data: str, teams: int, own: float) -> None:
    """Runs in a process that has the site open."""
    from bakeoff.cli.site import start_service
    from bakeoff.domain.leaderboards import computing, upkeep
    from benchmarks._crowd import Crowd

    start_service()
    crowd = Crowd(Path(data), own)
    crowd.gather(teams)
    board = crowd.board
    entries = iter(board.entries.all()[: TRIES + 1])

    def forget() -> None:
        board.rankings.all().delete()
        upkeep.rank_again(pk=board.pk)

    def add_run() -> None:
        (run,) = crowd.submit([next(entries)])
        run.entry.chosen = run
        run.entry.save()

    def cost(change: Callable[[], None]) -> tuple[float, int]:
        seconds = []
        for _ in range(TRIES):
            change()
            began = time.process_time()
            computing.rank(board.pk)
            seconds.append(time.process_time() - began)
        change()
        tracemalloc.start()
        computing.rank(board.pk)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return statistics.median(seconds), peak

    print(json.dumps({"From scratch": cost(forget), "One new run": cost(add_run)}))
