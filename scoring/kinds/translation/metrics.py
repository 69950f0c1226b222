"""The leaderboard's columns, and their values from sums of segment statistics."""

import numpy as np

from scoring.kind import Array, Metric
from scoring.kinds.translation.library import sacrebleu
from scoring.language import gettext_noop

BLEU_ORDER, CHARACTER_ORDER, WORD_ORDER = 4, 6, 2
#: A segment's statistics are sacreBLEU's, for one metric after another. BLEU has two lengths, the
#: matches and the n-grams. chrF has, for each n, the run's n-grams, the reference's, and matches.
BLEU, CHRF, CHRFPP = slice(0, 10), slice(10, 28), slice(28, 52)
LENGTH, REFERENCE_LENGTH, MATCHES, NGRAMS = 0, 1, slice(2, 6), slice(6, 10)

_BETA = 2

METRICS = (
    Metric(
        "bleu",
        "BLEU",
        gettext_noop(
            "Phrases of one to four words shared with the references, with a penalty for "
            "being short. From 0 to 100."
        ),
        digits=2,
        perfect=100,
    ),
    Metric(
        "chrf",
        "chrF",
        gettext_noop(
            "Strings of one to six characters shared with the closest reference: an F that "
            "favours recall. From 0 to 100."
        ),
        digits=2,
        perfect=100,
    ),
    Metric(
        "chrfpp",
        "chrF++",
        gettext_noop("Like chrF, but words and word pairs count too."),
        digits=2,
        perfect=100,
    ),
    Metric(
        "brevity_penalty",
        gettext_noop("Brevity penalty"),
        gettext_noop("What BLEU was multiplied by. It is below 1 if the run is too short."),
        ranks=False,
        headline=False,
    ),
    Metric(
        "length_ratio",
        gettext_noop("Length ratio"),
        gettext_noop("The run's tokens, divided by those of the references closest in length."),
        ranks=False,
        headline=False,
    ),
)


def measure(totals: Array) -> dict[str, Array]:
    length, wanted = totals[:, LENGTH], totals[:, REFERENCE_LENGTH]
    penalty = np.where(
        length < wanted, np.exp(1 - wanted / np.maximum(length, 1)) * (length > 0), 1
    )
    return {
        "bleu": 100 * penalty * _mean_precision(totals[:, MATCHES], totals[:, NGRAMS]),
        "chrf": chrf(totals[:, CHRF]),
        "chrfpp": chrf(totals[:, CHRFPP]),
        "brevity_penalty": penalty,
        "length_ratio": length / np.where(wanted, wanted, np.nan),
    }


def _mean_precision(matches: Array, ngrams: Array) -> Array:
    """The geometric mean. Lengths with no match count half a match, then a quarter, and so on."""
    smoothed = np.where(matches, matches, 0.5 ** np.cumsum(matches == 0, axis=1))
    mean = np.exp(np.log(smoothed / np.maximum(ngrams, 1)).mean(axis=1))
    return mean * (matches.any(axis=1) & ngrams.all(axis=1))


def chrf(statistics: Array) -> Array:
    """By sacreBLEU's own order of arithmetic, so that ties between references fall the same way."""
    precision, recall, orders = np.zeros((3, *statistics.shape[:-1]))
    for at in range(0, statistics.shape[-1], 3):
        given, wanted, matches = (statistics[..., at + part] for part in range(3))
        precision += matches / np.maximum(given, 1)
        recall += matches / np.maximum(wanted, 1)
        orders += (given > 0) & (wanted > 0)
    precision, recall = precision / np.maximum(orders, 1), recall / np.maximum(orders, 1)
    divisor = np.where(recall, _BETA**2 * precision + recall, 1)
    return 100 * ((1 + _BETA**2) * precision * recall / divisor)


def signatures(tokenizer: str, nrefs: int | str) -> dict[str, str]:
    """What the installed sacreBLEU prints beside these scores, by metric's label."""
    scorers = {
        "BLEU": sacrebleu().BLEU(tokenize=tokenizer),
        "chrF": sacrebleu().CHRF(),
        "chrF++": sacrebleu().CHRF(word_order=WORD_ORDER),
    }
    for scorer in scorers.values():
        scorer.num_refs = nrefs if isinstance(nrefs, int) else -1
    return {label: str(scorer.get_signature()) for label, scorer in scorers.items()}
