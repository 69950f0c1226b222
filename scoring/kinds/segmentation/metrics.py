"""The metrics of the 2005 bakeoff, from counts for each sentence."""

import numpy as np

from scoring.kind import Array, Metric
from scoring.kinds.segmentation.gold import Gold, Overlay, tally
from scoring.kinds.segmentation.matching import Run
from scoring.language import gettext_noop
from scoring.significance.binomial import margin


def _detail(name: str, label: str, description: str, digits: int = 3) -> Metric:
    return Metric(name, label, description, ranks=False, headline=False, digits=digits)


def _count(name: str, label: str, description: str) -> Metric:
    return Metric(name, label, description, ranks=False, headline=False, count=True, digits=0)


METRICS = (
    Metric("f", gettext_noop("F"), gettext_noop("The harmonic mean of precision and recall.")),
    Metric(
        "recall",
        gettext_noop("Recall"),
        gettext_noop("The share of the gold's words that the run found."),
    ),
    Metric(
        "precision",
        gettext_noop("Precision"),
        gettext_noop("The share of the run's words that are correct."),
    ),
    Metric(
        "oov_recall",
        gettext_noop("OOV recall"),
        gettext_noop("Recall on words that are not in the training data (out of vocabulary)."),
    ),
    Metric(
        "iv_recall",
        gettext_noop("IV recall"),
        gettext_noop("Recall on words that are in the training data (in vocabulary)."),
    ),
    _detail(
        "oov_rate",
        gettext_noop("OOV rate"),
        gettext_noop("The share of the gold's words that are not in the training data."),
    ),
    _detail(
        "cr",
        gettext_noop("Recall ±"),
        gettext_noop("The half-width of the 95% binomial interval on recall."),
        digits=4,
    ),
    _detail(
        "cp",
        gettext_noop("Precision ±"),
        gettext_noop("The half-width of the 95% binomial interval on precision."),
        digits=4,
    ),
    _count("gold_words", gettext_noop("Gold words"), gettext_noop("The words in the gold.")),
    _count(
        "system_words",
        gettext_noop("System words"),
        gettext_noop("The words in the run, plus one for each input character that it leaves out."),
    ),
    _count(
        "correct",
        gettext_noop("Correct words"),
        gettext_noop("The gold's words that the run has over exactly the same characters."),
    ),
    _count(
        "oov_words",
        gettext_noop("OOV words"),
        gettext_noop("The gold's words that are not in the training data."),
    ),
    _count(
        "oov_correct",
        gettext_noop("Correct OOV words"),
        gettext_noop("The OOV words that the run found."),
    ),
)


def count(run: Run, gold: Gold) -> Array:
    """For each sentence: gold, system, correct, OOV, correct OOV and IV words."""
    found = Overlay.of(run.text, gold).found
    words, oov = np.diff(gold.first_words), np.diff(gold.first_oov_words)
    columns = [
        words,
        np.diff(run.text.first_words()) + run.omitted,
        words - tally(~found, gold.first_words),
        oov,
        tally(found[gold.oov_words], gold.first_oov_words),
        (words - oov) * bool(gold.vocabulary),
    ]
    return np.column_stack(columns).astype(np.int32)


def measure(totals: Array) -> dict[str, Array]:
    """Every metric from sums of the rows of `count`."""
    gold, system, correct, oov, oov_correct, iv = totals.T.astype(np.float64)
    # Without training data, no word is either in the vocabulary or out of it.
    oov, oov_correct = (np.where(oov + iv > 0, each, np.nan) for each in (oov, oov_correct))
    recall, precision = _ratio(correct, gold), _ratio(correct, system)
    return {
        "f": _ratio(2 * correct, gold + system),
        "recall": recall,
        "precision": precision,
        "oov_recall": _ratio(oov_correct, oov),
        "iv_recall": _ratio(correct - oov_correct, iv),
        "oov_rate": _ratio(oov, gold),
        "cr": margin(recall, gold),
        "cp": margin(precision, gold),
        "gold_words": gold,
        "system_words": system,
        "correct": correct,
        "oov_words": oov,
        "oov_correct": oov_correct,
    }


def _ratio(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)
