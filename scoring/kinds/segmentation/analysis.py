"""Where runs go wrong, as tables of bounded size."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from scoring.analysis import Table, Value, View
from scoring.kind import Array
from scoring.kinds.segmentation.examples import show
from scoring.kinds.segmentation.gold import Gold, Overlay, tally
from scoring.kinds.segmentation.matching import Run
from scoring.kinds.segmentation.wording import numbering, quoted
from scoring.language import gettext as _
from scoring.language import gettext_noop

_LONGEST, _WORDS, _SENTENCES = 5, 25, 10


def describe(gold: Gold) -> dict[str, int | float | None]:
    """The statistics of a test set."""
    trained = bool(gold.vocabulary)
    return {
        gettext_noop("Sentences"): len(gold.text),
        gettext_noop("Characters"): len(gold.text.characters),
        gettext_noop("Word tokens"): gold.text.word_count,
        gettext_noop("Word types"): len(set(gold.text.each_word())),
        gettext_noop("Training word types"): len(gold.vocabulary) if trained else None,
        gettext_noop("OOV rate"): float(gold.is_oov.mean()) if trained else None,
    }


def analyse(run: Run, gold: Gold) -> list[View]:
    """One run's kinds of error, recall by class of word, most-missed words and worst sentences."""
    overlay = Overlay.of(run.text, gold)
    found = overlay.found
    views: list[View] = [_errors(overlay, gold), _recall_by_length(found, gold)]
    if gold.vocabulary:
        classes = {_("In vocabulary"): ~gold.is_oov, _("Out of vocabulary"): gold.is_oov}
        views.append(_recall(_("Recall by vocabulary"), _("Words"), classes, found))
    if not found.all():
        views.append(_missed(_("Most-missed words"), ~found, gold))
        missed = tally(~found, gold.first_words)
        worst = np.argsort(-missed, kind="stable")[: min(_SENTENCES, int((missed > 0).sum()))]
        views.append(show(_("Worst sentences"), worst.tolist(), {_("Run"): run}, gold))
    return views


def analyse_all(runs: Sequence[Run], gold: Gold) -> list[View]:
    """The words that no run finds."""
    if not runs:
        return []
    missed = np.ones(gold.text.word_count, bool)
    for run in runs:
        missed &= ~Overlay.of(run.text, gold).found
    note = _(
        "Of the gold's {total} words, every run misses {count} in the same place. "
        "Such words are often mistakes or inconsistencies in the gold."
    ).format(total=f"{gold.text.word_count:,}", count=f"{missed.sum():,}")
    return [_missed(_("Words that every run misses"), missed, gold, note)]


def _errors(overlay: Overlay, gold: Gold) -> Table:
    starts, ends = gold.text.words[:-1], gold.text.words[1:]
    opens, closes = np.zeros((2, len(gold.text.characters) + 1), np.int8)
    opens[overlay.starts] = closes[overlay.starts + overlay.lengths] = 1
    breaks = (opens | closes).astype(bool)
    unchanged = np.logical_and.reduceat(np.cumsum(opens - closes, dtype=np.int8)[:-1] > 0, starts)
    split = np.add.reduceat(breaks[:-1], starts, dtype=np.int32) > breaks[starts]
    bounded = breaks[starts] & breaks[ends]
    kinds = {
        _("Over-segmentation"): unchanged & split & bounded,
        _("Under-segmentation"): unchanged & ~split & ~bounded,
        _("Crossing"): unchanged & split & ~bounded,
    }
    if not unchanged.all():
        kinds[_("Changed text")] = ~unchanged
    total = int((~overlay.found).sum())
    rows: list[list[Value]] = [
        [label, int(chosen.sum()), int(chosen.sum()) / total if total else None]
        for label, chosen in kinds.items()
    ]
    note = _(
        "Each gold word that the run misses is counted once: cut into pieces "
        "(over-segmentation), taken whole into a longer word (under-segmentation), or both cut "
        "and joined to a neighbour (crossing)."
    )
    return Table(_("Kinds of error"), [_("Error"), _("Missed words"), _("Share")], rows, note)


def _recall_by_length(found: Array, gold: Gold) -> Table:
    classes = {str(length): gold.lengths == length for length in range(1, _LONGEST)}
    classes[_("{length} or more").format(length=_LONGEST)] = gold.lengths >= _LONGEST
    return _recall(_("Recall by word length"), _("Characters"), classes, found)


def _recall(title: str, header: str, classes: dict[str, Array], found: Array) -> Table:
    rows: list[list[Value]] = [
        [label, int(chosen.sum()), int(found[chosen].sum()), float(found[chosen].mean())]
        for label, chosen in classes.items()
        if chosen.any()
    ]
    return Table(title, [header, _("Gold words"), _("Correct words"), _("Recall")], rows)


def _missed(title: str, missed: Array, gold: Gold, note: str = "") -> Table:
    """The words most often missed, each with the sentence in which that first happens."""
    words = list(compress(gold.text.each_word(), missed))
    worst = dict(Counter(words).most_common(_WORDS))
    occurrences = Counter(filter(worst.__contains__, gold.text.each_word()))
    sentences = gold.first_words.searchsorted(missed.nonzero()[0], "right")
    columns = [_("Word"), _("Times missed"), _("Times in the gold"), _("First missed in sentence")]
    rows: list[list[Value]] = [
        [quoted(word), times, occurrences[word], int(sentences[words.index(word)])]
        for word, times in worst.items()
    ]
    if gold.vocabulary:
        columns.append(_("In vocabulary"))
        for row, word in zip(rows, worst, strict=True):
            row.append(_("Yes") if word in gold.vocabulary else _("No"))
    return Table(title, columns, rows, f"{note} {numbering()}".lstrip())
