"""The items on which two runs differ."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from bakeoff.reports.comparison.verdicts import TAGS
from scoring import Metric
from scoring.analysis import Table, View
from scoring.kind import AnyKind, Array, totals_of

_ITEMS = 5
#: How many statistics are made dense at once.
_BLOCK_CELLS = 1 << 20


def differing_items(
    kind: AnyKind, metric: Metric, statistics: Sequence[Array], runs: Sequence[Any], gold: Any
) -> list[View]:
    """How many items each of two runs wins, then the items that each wins by most."""
    if statistics[0].shape[0] < 2:
        return []
    gains = effects(kind, metric, *statistics)
    names = [_("Run {run}").format(run=tag) for tag in TAGS]
    won = {names[0]: gains > 0, names[1]: gains < 0, _("Neither"): gains == 0}
    note = _("An item counts for the run that did better on it, by {metric}.")
    views: list[View] = [
        Table(
            _("Item by item"),
            [_("Better run"), _("Items"), _("Share")],
            [[name, int(items.sum()), float(items.mean())] for name, items in won.items()],
            note.format(metric=_(metric.label)),
        )
    ]
    for tag, wins in zip(TAGS, (gains, -gains), strict=True):
        items = [at for at in np.argsort(-wins, kind="stable")[:_ITEMS].tolist() if wins[at] > 0]
        if not items:
            continue
        title = _("Where {run} gains most").format(run=tag)
        if examples := kind.show(items, dict(zip(names, runs, strict=True)), gold):
            views.append(replace(examples, title=title))
        else:
            rows = [[str(at + 1), f"{wins[at]:.2g}"] for at in items]
            views.append(
                Table(
                    title,
                    [_("Item"), _("Gain in {metric}").format(metric=_(metric.label))],
                    rows,
                    _("Items are numbered in the order of the test input, from 1."),
                )
            )
    return views


def effects(kind: AnyKind, metric: Metric, first: Array, second: Array) -> Array:
    """What each item adds to the first run's lead: the mean change if the two swapped it."""
    gaps = first.astype(np.float64) - second
    ours, theirs = totals_of(first), totals_of(second)

    def score(totals: Array) -> Array:
        return kind.measure(totals)[metric.name]

    changed = np.flatnonzero(abs(gaps).sum(axis=1))
    change, step = np.zeros(gaps.shape[0]), max(1, _BLOCK_CELLS // gaps.shape[1])
    with np.errstate(divide="ignore", invalid="ignore"):
        for start in range(0, len(changed), step):
            items = changed[start : start + step]
            less, more = ours - gaps[items], theirs + gaps[items]
            change[items] = (score(ours) - score(less) + score(more) - score(theirs)) / 2
    gain = change if metric.higher_is_better else -change
    return np.nan_to_num(gain, posinf=0, neginf=0).round(14)
