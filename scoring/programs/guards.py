"""When the halves of a test set give no honest interval, in words for its organizers."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from scoring.kind import Metric
from scoring.language import gettext as _
from scoring.programs.outcome import Outcome
from scoring.significance.halves import FEWEST_ITEMS, exceeds

#: The halves' mean is far from the whole's score if the gap exceeds both parts of either pair: a
#: share of the score, and so many of the halves' standard deviations. A count's gap is half of it.
#: Honest scores have a gap too: macro F, with many rare classes, of several deviations.
_FAR = ((0.4, 1), (0.15, 15))
#: A gap this small is the error of floating-point arithmetic.
_NOISE = 1e-9


def too_few_items() -> str:
    message = _("There is no interval, because the test set has fewer than {count} items.")
    return message.format(count=FEWEST_ITEMS)


def half_failed(half: Outcome) -> str:
    message = _(
        "There is no interval, because the program failed on half of the items. {failure} "
        "Check what an item is, and which files must stay whole."
    )
    return message.format(failure=half.failure)


def unit(metric: Metric, outcomes: Sequence[Outcome]) -> float:
    """The finest unit that was printed, since a program may drop the zeros at a number's end."""
    return min(
        (each.units[metric.name] for each in outcomes if metric.name in each.units), default=0
    )


def misfit(metric: Metric, whole: Outcome, halves: Sequence[Outcome], count: int = 1) -> str:
    """Why the halves say nothing of this score, or "". One half alone needs the items' `count`."""
    score = whole.scores[metric.name]
    scores = np.array([each.scores.get(metric.name, np.nan) for each in halves], np.float64)
    if np.isnan(scores).any():
        message = _("“{name}” has no interval, because a half of the items gave no such score.")
        return message.format(name=metric.label)
    mean = float(scores.mean())
    spread = float(scores.std(ddof=1)) if len(halves) > 1 else 4 * _usual_error(score, count)
    gap, size = abs(mean - score), max(abs(score), abs(mean))
    is_far = any(gap > max(share * size, times * spread, _NOISE) for share, times in _FAR)
    if not is_far or not exceeds(gap, unit(metric, [whole, *halves])):
        return ""
    message = _(
        "“{name}” has no interval, because it is {whole} on all the items and about {half} on half "
        "of them. It may be a count or a duration, or the files may be cut in the wrong way."
    )
    return message.format(name=metric.label, whole=f"{score:.6g}", half=f"{mean:.6g}")


def too_few_digits(
    metrics: Sequence[Metric], count: int, whole: Outcome, halves: Sequence[Outcome]
) -> list[str]:
    """A doubt for each score whose last digit is worth over half of its standard error."""
    message = _(
        "The program prints “{name}” in steps of {unit}, which is coarse for a test set of this "
        "size, so close runs cannot be told apart. Have it print more digits."
    )
    doubts = []
    for metric in metrics:
        score, step = whole.scores[metric.name], unit(metric, [whole, *halves])
        scores = [each.scores[metric.name] for each in halves]
        # A perfect or an empty run may be printed as 1.0 or 0 by a program that rounds nothing.
        is_exact = {score, *scores} in ({0}, {1}, {100}, {metric.perfect})
        error = max(_usual_error(score, count), float(np.std(scores)))
        if not is_exact and not metric.count and step > error / 2:
            doubts.append(message.format(name=metric.label, unit=f"{step:g}"))
    return doubts


def _usual_error(score: float, count: int) -> float:
    """The largest standard error of a proportion, on the scale that the score seems to have."""
    return max(abs(score), 1) / (2 * sqrt(count))
