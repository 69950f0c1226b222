"""How often the halves split equally good systems, when a program prints few digits.

Each trial draws a new test set and two systems' answers from one distribution, scores them whole
and on the halves, rounds every score, and ranks the pair by the code that ranks real boards.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from scoring.kind import Array, Metric
from scoring.programs import parts
from scoring.programs.outcome import Outcome
from scoring.ranking import Contender, Order
from scoring.rubric import Rubric

SEED = 1
TRIALS = 2500
ITEMS = 1000
DIGITS = (2, 3, 4)
#: The share of the items on which the two systems answer independently.
SHARES = {"unrelated": 1.0, "near-identical": 0.05}

_CLASSES = 10
_BATCH = 100
_RUBRIC = Rubric(title="", metrics=(Metric("score", "Score", ""),))

Random = np.random.RandomState
#: Gold, and a way to draw a system's answers to it. Each array has a row for each trial.
Task = tuple[Array, Callable[[], Array]]


def labels(random: Random, shape: tuple[int, int]) -> Task:
    """Classes whose sizes follow Zipf's law, and systems that know 70% of the items."""
    shares = 1 / np.arange(1, _CLASSES + 1)
    gold = random.choice(_CLASSES, shape, p=shares / shares.sum())
    return gold, lambda: np.where(
        random.random_sample(shape) < 0.7, gold, random.randint(_CLASSES, size=shape)
    )


def ratings(random: Random, shape: tuple[int, int]) -> Task:
    gold = random.standard_normal(shape)
    return gold, lambda: gold + random.standard_normal(shape)


def accuracy(gold: Array, run: Array) -> Array:
    return (gold == run).mean(axis=1)


def macro_f(gold: Array, run: Array) -> Array:
    trials = np.arange(len(gold))[:, None]
    cells = ((trials * _CLASSES + gold) * _CLASSES + run).ravel()
    table = np.bincount(cells, minlength=len(gold) * _CLASSES**2).reshape(-1, _CLASSES, _CLASSES)
    sizes = np.maximum(table.sum(axis=1) + table.sum(axis=2), 1)
    return (2 * table.diagonal(axis1=1, axis2=2) / sizes).mean(axis=1)


def spearman(gold: Array, run: Array) -> Array:
    count, gaps = gold.shape[1], rankdata(gold, axis=1) - rankdata(run, axis=1)
    return 1 - 6 * (gaps**2).sum(axis=1) / (count * (count**2 - 1))


METRICS = {
    "Accuracy": (labels, accuracy),
    "Macro F": (labels, macro_f),
    "Spearman's correlation": (ratings, spearman),
}


def run(data: Path) -> None:
    print(f"Pairs of equally good systems that differ, in {TRIALS:,} trials of {ITEMS:,} items.")
    print("In brackets, the same if runs that are one printed unit apart could differ.\n")
    print("| Metric | Answers |", *(f"{digits} digits |" for digits in DIGITS))
    print("|---|---|" + "--:|" * len(DIGITS))
    lost = 0.0
    for metric in METRICS:
        for answers, share in SHARES.items():
            rates = split_rates(metric, share, TRIALS)
            cells = (f"{rates['split', n]:.1%} ({rates['naive', n]:.1%}) |" for n in DIGITS)
            print(f"| {metric} | {answers} |", *cells, flush=True)
            lost = max(lost, *(rates["untested", digits] for digits in DIGITS))
    print(f"\nAt worst, a guard left {lost:.2%} of the pairs untested.")


def split_rates(
    metric: str, share: float, trials: int, items: int = ITEMS
) -> dict[tuple[str, int], float]:
    """By digits: the share of pairs "split", split by a "naive" test, and left "untested"."""
    plan, found = parts.plan(items), Counter[tuple[str, int]]()
    for pair in _scores(metric, share, trials, [np.arange(items), *(each.rows for each in plan)]):
        for digits in DIGITS:
            runs = [_printed(scores, digits, plan) for scores in pair]
            naive = [Contender("", run.metrics, run.replicates) for run in runs]
            found["split", digits] += _differ(runs)
            found["naive", digits] += _differ(naive)
            found["untested", digits] += any(run.replicates is None for run in runs)
    return {key: count / trials for key, count in found.items()}


def _scores(metric: str, share: float, trials: int, rows: list[Array]) -> Iterator[Array]:
    """For each trial, both systems' scores on each of these parts."""
    (draw, measure), random = METRICS[metric], Random(SEED)
    for start in range(0, trials, _BATCH):
        gold, answer = draw(random, (min(_BATCH, trials - start), len(rows[0])))
        shared, is_own = answer(), random.random_sample(gold.shape) < share
        systems = [np.where(is_own, answer(), shared) for _ in range(2)]
        scores = [[measure(gold[:, part], each[:, part]) for part in rows] for each in systems]
        yield from np.moveaxis(np.array(scores), 2, 0)


def _printed(scores: Array, digits: int, plan: list[parts.Part]) -> Contender:
    units = {"score": 10.0**-digits}
    whole, *halves = (Outcome({"score": each}, units) for each in scores.round(digits).tolist())
    found = parts.assess(_RUBRIC.metrics, whole, plan, halves)
    replicates, unit = found.replicates.get("score"), found.units["score"]
    return Contender("", dict(whole.scores), replicates, unit=unit)


def _differ(runs: list[Contender]) -> bool:
    return Order(_RUBRIC, "score", runs).matrix("halves")[:1] == [[False, True]]
