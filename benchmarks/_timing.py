"""CPU time and memory of a job, and how they grow with the corpus."""

import math
import time
import tracemalloc
from collections.abc import Callable

GROWTH = 10


def best_times(rounds: int, *jobs: Callable[[], object]) -> list[float]:
    """Each job's least CPU time. Jobs take turns, so that a busy spell slows them alike."""
    best = [math.inf] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.process_time()
            job()
            best[index] = min(best[index], time.process_time() - start)
    return best


def peak_memory(job: Callable[[], object]) -> int:
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def print_growth(small: Callable[[], object], large: Callable[[], object]) -> None:
    seconds = best_times(15, small, large)
    memory = [peak_memory(small), peak_memory(large)]
    print(f"  At {GROWTH} times the corpus (target: about {GROWTH}x at most)")
    for name, (before, after), unit, scale in (
        ("time", seconds, "ms", 1000),
        ("peak memory", memory, "MiB", 2**-20),
    ):
        figures = f"{before * scale:8.1f} to {after * scale:.1f} {unit}"
        print(f"  {name:13} {figures}  {after / before:.1f}x")
