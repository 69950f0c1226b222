"""What the test set is like, and where runs go wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.analysis import Example, Examples, Mark, Passage, Span, Table, Value, View
from scoring.files.file import shortened
from scoring.kind import Array, totals_of
from scoring.kinds.classification import confusion, metrics
from scoring.kinds.classification.dataset import Gold
from scoring.kinds.classification.labelling import Labelling
from scoring.language import gettext as _
from scoring.language import gettext_noop

_MOST_CLASSES = 100
_ROWS = 10
_TEXT_WIDTH = 1000


def describe(gold: Gold) -> Mapping[str, int | float | None]:
    counts = np.bincount(gold.labels.codes)
    counts, items = counts[counts > 0], len(gold.ids)
    described: dict[str, int | float | None] = {
        gettext_noop("Items"): items,
        gettext_noop("Classes"): len(counts),
        gettext_noop("Items in the largest class"): int(counts.max()),
        gettext_noop("Items in the smallest class"): int(counts.min()),
    }
    if gold.multilabel:
        described[gettext_noop("Labels per item")] = int(counts.sum()) / items
    return described


def analyse(run: Labelling, gold: Gold) -> Sequence[View]:
    statistics, pairs = _count(run, gold), confusion.pairs(run, gold)
    views: list[View] = [_by_class(statistics, gold), confusion.matrix(pairs, gold)]
    if len(wrong := np.flatnonzero(~metrics.exact(statistics))):
        note = _("One item for each of the commonest mistakes.")
        shown = examples(_("Mistakes"), _typical(wrong, run, gold), {_("Run"): run}, gold, note)
        views += [confusion.commonest(pairs, gold), shown]
    return views


def analyse_all(runs: Sequence[Labelling], gold: Gold) -> Sequence[View]:
    if not runs:
        return []
    solved, scores = np.zeros(len(gold.ids), bool), []
    for run in runs:
        statistics = _count(run, gold)
        solved |= metrics.exact(statistics)
        scores.append(metrics.scores(*_class_counts(statistics))["f"])
    sizes = np.bincount(gold.labels.codes, minlength=len(gold.classes))
    best, mean = np.max(scores, axis=0), np.mean(scores, axis=0)
    hardest = [code for code in np.argsort(best, kind="stable").tolist() if sizes[code]][:_ROWS]
    table = Table(
        _("The hardest classes"),
        [_("Class"), _("In the gold"), _("Best F"), _("Mean F of runs")],
        [[confusion.name(gold, c), int(sizes[c]), float(best[c]), float(mean[c])] for c in hardest],
    )
    if solved.all():
        return [table]
    return [table, _unsolved(np.flatnonzero(~solved), runs, gold)]


def examples(
    title: str, items: Sequence[int], runs: Mapping[str, Labelling], gold: Gold, note: str = ""
) -> Examples:
    shown = [_example(at, {name: run[at] for name, run in runs.items()}, gold) for at in items]
    return Examples(title, shown, _legend(gold), note)


def _unsolved(items: Array, runs: Sequence[Labelling], gold: Gold) -> Examples:
    votes = {at: Counter(tuple(run[at]) for run in runs).most_common(1)[0] for at in items.tolist()}
    agreed = sorted(votes, key=lambda at: -votes[at][1])[:_ROWS]
    label = _("{count} of {total} runs")
    shown = [
        _example(at, {label.format(count=votes[at][1], total=len(runs)): [*votes[at][0]]}, gold)
        for at in agreed
    ]
    note = _(
        "Items that no run gets right: {count}. These are the ones on which most runs agree, "
        "so their gold may be wrong."
    )
    title = _("Items that every system gets wrong")
    return Examples(title, shown, _legend(gold), note.format(count=len(items)))


def _count(run: Labelling, gold: Gold) -> Any:
    return metrics.count(run, gold.labels, len(gold.classes))


def _class_counts(statistics: Any) -> list[Array]:
    return [each[0] for each in metrics.by_class(totals_of(statistics))]


def _by_class(statistics: Any, gold: Gold) -> Table:
    right, given, wanted = _class_counts(statistics)
    scores = metrics.scores(right, given, wanted)
    codes, note = np.flatnonzero(given + wanted), ""
    if len(codes) > _MOST_CLASSES:
        note = _("The {shown} classes with the most mistakes, of {count}.")
        note = note.format(shown=_MOST_CLASSES, count=len(codes))
        codes = np.argsort(2 * right - given - wanted, kind="stable")
        codes = codes[(given + wanted)[codes] > 0][:_MOST_CLASSES]
    rows: list[list[Value]] = [
        [
            *(confusion.name(gold, code), int(wanted[code]), int(given[code])),
            *(float(each[code]) if wanted[code] else None for each in scores.values()),
        ]
        for code in codes.tolist()
    ]
    columns = [_("Class"), _("In the gold"), _("In the run"), _("Precision"), _("Recall"), _("F")]
    return Table(_("Scores by class"), columns, rows, note)


def _typical(wrong: Array, run: Labelling, gold: Gold) -> list[int]:
    """The first item of each of the commonest pairs of gold and answer."""
    mistakes: dict[tuple[Any, ...], list[int]] = {}
    for at in wrong.tolist():
        mistakes.setdefault((*gold.labels[at], None, *run[at]), []).append(at)
    return [each[0] for each in sorted(mistakes.values(), key=len, reverse=True)[:_ROWS]]


def _example(item: int, answers: Mapping[str, list[int]], gold: Gold) -> Example:
    wanted, text = gold.labels[item], gold.text(item)
    text = text[:_TEXT_WIDTH] + "…" * (len(text) > _TEXT_WIDTH)
    passages = [Passage(_("Input"), [Span(text)])] if text else []
    passages.append(Passage(_("Gold"), _spans(dict.fromkeys(wanted), gold)))
    for name, given in answers.items():
        marks: dict[int, Mark | None] = {x: "good" if x in wanted else "bad" for x in given}
        if gold.multilabel:
            marks |= {code: "missed" for code in wanted if code not in marks}
        passages.append(Passage(name, _spans(marks, gold)))
    return Example(_("Item {number}").format(number=shortened(gold.ids[item], 60)), passages)


def _spans(marks: Mapping[int, Mark | None], gold: Gold) -> list[Span]:
    spans = []
    for code, mark in marks.items():
        spans += [Span(", "), Span(gold.classes.names[code], mark)]
    return spans[1:] or [Span(_("(no label)"))]


def _legend(gold: Gold) -> dict[Mark, str]:
    legend: dict[Mark, str] = {"good": _("Right label"), "bad": _("Wrong label")}
    if gold.multilabel:
        legend["missed"] = _("Missed label")
    return legend
