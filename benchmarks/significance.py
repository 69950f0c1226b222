"""How often equally good systems are split into groups, and how fast a large board is ranked.

A simulated system answers each item as one of several real systems did, chosen at random. All such
systems are equally good, and their errors are real ones: clustered, and shared on hard items.
"""

import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from scoring import Result, prepare
from scoring.kind import AnyKind, Array
from scoring.ranking import Contender, Order
from scoring.rubric import rubric_of
from scoring.significance import bootstrap

SEED = 1
TRIALS = 2500
SIZES = (2, 10, 20)


def run(data: Path) -> None:
    pku = prepare(
        "segmentation",
        data / "icwb2/gold/pku_test_gold.utf8",
        input=data / "icwb2/testing/pku_test.utf8",
        training=data / "icwb2/gold/pku_training_words.utf8",
    )
    segmenters = {path.stem: pku.score(path) for path in sorted(data.glob("icwb2-runs/pku/*"))}
    news = prepare("summarization", data / "realsumm/references.jsonl")
    pools = {
        "PKU, 2 word-list segmenters": [segmenters["backward-match"], segmenters["fewest-words"]],
        "PKU, 5 varied segmenters": list(segmenters.values()),
        "REALSumm, 25 summarizers": [news.score(p) for p in sorted(data.glob("realsumm/runs/*"))],
    }
    print(f"Boards of equally good systems that get more than one group, in {TRIALS:,} trials:\n")
    print("| Answers drawn from | Method |", *(f"{size} systems |" for size in SIZES))
    print("|---|---|" + "--:|" * len(SIZES))
    for name, pool in pools.items():
        rates = split_rates(pool, TRIALS)
        for method in pool[0].kind.significance:
            cells = (f"{rates[method, size]:.1%} |" for size in SIZES)
            print(f"| {name} | {method} |", *cells, flush=True)
    print()
    _time_ranking(list(segmenters.values()))


def split_rates(pool: Sequence[Result], trials: int) -> dict[tuple[str, int], float]:
    """For each method and number of systems, the share of boards with more than one group."""
    kind, random = pool[0].kind, np.random.RandomState(SEED)
    answers = np.stack([result.statistics for result in pool])
    splits: Counter[tuple[str, int]] = Counter()
    for _ in range(trials):
        systems = _simulate(kind, answers, max(SIZES), random)
        for size in SIZES:
            ranking = Order(rubric_of(kind), kind.ranking_metric, systems[:size])
            for method in kind.significance:
                splits[method, size] += ranking.rows(method)[-1]["group"] > 1
    return {key: count / trials for key, count in splits.items()}


def _simulate(
    kind: AnyKind, answers: Array, count: int, random: np.random.RandomState
) -> list[Contender]:
    real, items, _ = answers.shape
    systems = answers[random.randint(real, size=(count, items)), np.arange(items)]
    # Resampling the systems side by side gives the same totals as one by one, and is quicker.
    resampled = np.hsplit(bootstrap.resampled_totals(np.hstack(list(systems))), count)
    return [
        Contender("", kind.summarise(own), bootstrap.tidy(kind.measure(sums)[kind.ranking_metric]))
        for own, sums in zip(systems, resampled, strict=True)
    ]


def _time_ranking(pool: Sequence[Result]) -> None:
    kind, answers = pool[0].kind, np.stack([result.statistics for result in pool])
    systems = _simulate(kind, answers, 1000, np.random.RandomState(SEED))
    print("Order a board, with every pair of runs tested (best of 5):\n")
    print("| Method | 100 runs | 1,000 runs |\n|---|--:|--:|")
    for method in kind.significance:
        best = (min(_seconds(kind, systems[:n], method) for _ in range(5)) for n in (100, 1000))
        print(f"| {method} |", *(f"{seconds * 1000:.1f} ms |" for seconds in best))


def _seconds(kind: AnyKind, systems: Sequence[Contender], method: str) -> float:
    start = time.perf_counter()
    Order(rubric_of(kind), kind.ranking_metric, systems).rows(method)
    return time.perf_counter() - start
