"""Precision, recall and F over entities, and accuracy over tokens, from counts per sentence."""

from dataclasses import replace
from functools import partial

import numpy as np

from scoring.kind import Array, Metric
from scoring.kinds.tagging.gold import Gold, Overlay
from scoring.kinds.tagging.runs import Run
from scoring.language import gettext_noop

#: After these columns, each type has two: its entities in gold and run together, and the correct.
_TOKENS, _WRONG, _OOV, _OOV_CORRECT, _IV, _GOLD, _SYSTEM, _CORRECT, _BY_TYPE = range(9)
#: All runs share one width, so the types that the gold lacks have this many places, or as many
#: as the gold has types. Any more share the last.
SPARE_TYPES = 20
_WIDEST_DENSE = 128

_detail = partial(Metric, ranks=False, headline=False)
_count = partial(_detail, count=True, digits=0)

_ACCURACY = Metric(
    "token_accuracy",
    gettext_noop("Token accuracy"),
    gettext_noop("The share of tokens whose tag is the gold's, as written."),
)
_MACRO_F = Metric(
    "macro_f",
    gettext_noop("Macro F"),
    gettext_noop("The unweighted mean of F over the types in the gold or the run."),
)
SPAN_METRICS = (
    Metric("f", gettext_noop("F"), gettext_noop("The harmonic mean of precision and recall.")),
    Metric(
        "precision",
        gettext_noop("Precision"),
        gettext_noop("The share of the run's entities that have the right tokens and type."),
    ),
    Metric(
        "recall",
        gettext_noop("Recall"),
        gettext_noop("The share of the gold's entities that the run found."),
    ),
    _MACRO_F,
    replace(_ACCURACY, headline=False),
    Metric(
        "oov_recall",
        gettext_noop("OOV recall"),
        gettext_noop("Recall on entities whose text is no entity in the training data."),
    ),
    Metric(
        "iv_recall",
        gettext_noop("IV recall"),
        gettext_noop("Recall on entities whose text is an entity in the training data."),
        headline=False,
    ),
    _detail(
        "oov_rate",
        gettext_noop("OOV rate"),
        gettext_noop("The share of the gold's entities that are not in the training data."),
    ),
    _count("gold_entities", gettext_noop("Gold entities"), gettext_noop("The gold's entities.")),
    _count("system_entities", gettext_noop("System entities"), gettext_noop("The run's entities.")),
    _count(
        "correct",
        gettext_noop("Correct entities"),
        gettext_noop("The gold's entities that the run has with the same tokens and type."),
    ),
)
TOKEN_METRICS = (
    _ACCURACY,
    _MACRO_F,
    Metric(
        "oov_recall",
        gettext_noop("OOV accuracy"),
        gettext_noop("Accuracy on tokens that are not in the training data."),
    ),
    Metric(
        "iv_recall",
        gettext_noop("IV accuracy"),
        gettext_noop("Accuracy on tokens that are in the training data."),
    ),
    _detail(
        "oov_rate",
        gettext_noop("OOV rate"),
        gettext_noop("The share of the tokens that are not in the training data."),
    ),
    _count("tokens", gettext_noop("Tokens"), gettext_noop("The tokens in the test set.")),
    _count(
        "correct", gettext_noop("Correct tokens"), gettext_noop("The tokens with the right tag.")
    ),
)


def count(run: Run, gold: Gold) -> Array:
    """A row for each sentence. With many types it is sparse."""
    overlay = Overlay.of(run.spans, gold)
    found, oov = overlay.found, gold.is_oov
    ours, theirs = gold.sentence_at[gold.spans.starts], gold.sentence_at[run.spans.starts]
    codes = np.array([gold.tag_codes.get(name, -1) for name in run.tags.names])
    slots = len(gold.type_codes) + max(SPARE_TYPES, len(gold.type_codes))
    by_type = _BY_TYPE + 2 * gold.spans.types.codes
    tallies: list[tuple[Array, Array | int]] = [
        (gold.sentence_at[codes.take(run.tags.codes) != gold.sentences.tags.codes], _WRONG),
        (ours[oov], _OOV),
        (ours[oov & found], _OOV_CORRECT),
        (ours[~oov & bool(gold.lexicon)], _IV),
        (ours, _GOLD),
        (theirs, _SYSTEM),
        (ours[found], _CORRECT),
        (ours, by_type),
        (theirs, _BY_TYPE + 2 * np.minimum(overlay.types, slots - 1)),
        (ours[found], by_type[found] + 1),
    ]
    height, width = len(gold.sentences), _BY_TYPE + 2 * slots
    cells = [np.arange(height) * width + _TOKENS, *(rows * width + at for rows, at in tallies)]
    places = np.concatenate(cells)
    counts = np.ones(len(places), np.int32)
    counts[:height] = gold.sentences.lengths
    if width > _WIDEST_DENSE:
        from scipy import sparse  # Slow to import, and few tasks need it.

        return sparse.csr_array((counts, np.divmod(places, width)), shape=(height, width))
    statistics = np.zeros(height * width, np.int32)
    np.add.at(statistics, places, counts)
    return statistics.reshape(height, width)


def measure(totals: Array) -> dict[str, Array]:
    """Every metric from sums of the rows of `count`. As in seqeval, F is 0 for 0/0."""
    tokens, wrong, oov, oov_correct, iv, gold, system, correct = totals[:, :_BY_TYPE].T
    both, hits = totals[:, _BY_TYPE::2], totals[:, _BY_TYPE + 1 :: 2]
    return {
        "f": ratio(2 * correct, gold + system),
        "precision": ratio(correct, system),
        "recall": ratio(correct, gold),
        "macro_f": ratio(ratio(2 * hits, both).sum(axis=1), (both > 0).sum(axis=1)),
        "token_accuracy": ratio(tokens - wrong, tokens),
        "oov_recall": ratio(oov_correct, oov, np.nan),
        "iv_recall": ratio(correct - oov_correct, iv, np.nan),
        "oov_rate": ratio(oov, oov + iv, np.nan),
        "tokens": tokens,
        "gold_entities": gold,
        "system_entities": system,
        "correct": correct,
    }


def ratio(part: Array, whole: Array, undefined: float = 0) -> Array:
    return np.divide(part, whole, out=np.full(whole.shape, undefined, float), where=whole > 0)
