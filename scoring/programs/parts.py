"""The parts of a test set that a program is called on, and what their scores amount to."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.categories import FEW_ITEMS, members
from scoring.kind import Array, Metric, Metrics, Warn
from scoring.language import gettext as _
from scoring.programs import guards
from scoring.programs.outcome import Outcome
from scoring.significance import halves


@dataclass(frozen=True, eq=False)
class Part:
    #: With none, it is a part of the whole test set.
    category: str
    #: Which of the halves it is. With none, it is all of its category.
    half: int | None
    rows: Array


@dataclass(frozen=True, eq=False)
class Assessment:
    #: For each metric that can rank and has an interval.
    replicates: dict[str, Array]
    #: What the last printed digit of each metric that can rank is worth, in its categories too.
    units: dict[str, float]
    #: The scores and the replicates of each category, in the order of their names.
    categories: list[tuple[Metrics, dict[str, Array]]]
    #: Why a score has no interval, or a wide one. They give scores, so are for organizers.
    doubts: list[str]


def plan(count: int, categories: Sequence[str] = ()) -> list[Part]:
    """The whole's halves, then each category, then the halves of each that is large enough.

    `categories` gives each item's.
    """
    named = members(categories)
    parts = _halves("", np.arange(count)) if count >= halves.FEWEST_ITEMS else []
    parts += [Part(name, None, rows) for name, rows in named.items()]
    for name, rows in named.items():
        parts += _halves(name, rows) if len(rows) >= FEW_ITEMS else []
    return parts


def _halves(category: str, rows: Array) -> list[Part]:
    return [Part(category, at, rows[own]) for at, own in enumerate(halves.draw(len(rows)))]


def assess(
    metrics: Sequence[Metric], whole: Outcome, parts: Sequence[Part], outcomes: Sequence[Outcome]
) -> Assessment:
    """What is known from the `outcomes` of the first of the `parts`, or of all of them."""
    done = list(zip(parts, outcomes, strict=False))
    of_categories = {part.category: each for part, each in done if part.half is None}
    of_halves: dict[str, list[Outcome]] = {part.category: [] for part in parts}
    for part, each in done:
        if part.half is not None:
            of_halves[part.category].append(each)
    ranking = [each for each in metrics if each.ranks and each.name in whole.scores]
    own, doubts = of_halves.pop("", None), list[str]()
    replicates = _replicates(ranking, whole, own or [], doubts.append)
    if own is None:
        doubts.append(guards.too_few_items())
    elif replicates:
        tested = [each for each in ranking if each.name in replicates]
        doubts += guards.too_few_digits(tested, 2 * len(parts[0].rows), whole, own)
    # What is wrong with a column on the whole test set need not be said again for each category.
    sound = [each for each in ranking if each.name in replicates]
    categories = [
        _category(name, metrics, sound, of_categories.get(name), within, doubts.append)
        for name, within in of_halves.items()
    ]
    units = {each.name: guards.unit(each, [whole, *(own or [])]) for each in ranking}
    return Assessment(replicates, units, categories, doubts)


def _category(
    name: str,
    metrics: Sequence[Metric],
    ranking: Sequence[Metric],
    whole: Outcome | None,
    outcomes: Sequence[Outcome],
    doubt: Warn,
) -> tuple[Metrics, dict[str, Array]]:
    def within(text: str) -> None:
        doubt(_("In the category “{name}”: {doubt}").format(name=name, doubt=text))

    if whole is None or whole.failure:
        if whole:
            within(_("The program gave no scores. {failure}").format(failure=whole.failure))
        return dict.fromkeys(each.name for each in metrics), {}
    scored = [each for each in ranking if each.name in whole.scores]
    return metrics_of(metrics, whole), _replicates(scored, whole, outcomes, within)


def metrics_of(metrics: Sequence[Metric], outcome: Outcome) -> Metrics:
    """The scores of these columns, with None for those that the program did not give."""
    scores = {each: outcome.scores.get(each.name) for each in metrics}
    return {
        each.name: round(score) if each.count and score is not None else score
        for each, score in scores.items()
    }


def _replicates(
    metrics: Sequence[Metric], whole: Outcome, outcomes: Sequence[Outcome], doubt: Warn
) -> dict[str, Array]:
    if failed := next((each for each in outcomes if each.failure), None):
        doubt(guards.half_failed(failed))
    if failed or len(outcomes) < halves.HALVES:
        return {}
    found = {}
    for metric in metrics:
        if problem := guards.misfit(metric, whole, outcomes):
            doubt(problem)
        else:
            scores = np.array([each.scores[metric.name] for each in outcomes], np.float64)
            found[metric.name] = halves.replicates(whole.scores[metric.name], scores)
    return found


def trial_doubts(metrics: Sequence[Metric], count: int, whole: Outcome, half: Outcome) -> list[str]:
    """What one half of the `count` items already shows of the doubts that `assess` would have."""
    if count < halves.FEWEST_ITEMS:
        return [guards.too_few_items()]
    if half.failure:
        return [guards.half_failed(half)]
    ranking = [each for each in metrics if each.ranks and each.name in whole.scores]
    problems = {each: guards.misfit(each, whole, [half], count) for each in ranking}
    sound = [each for each in ranking if not problems[each]]
    return [*filter(None, problems.values()), *guards.too_few_digits(sound, count, whole, [half])]
