"""The leaderboard's columns."""

from scoring.kind import Metric
from scoring.language import gettext_noop

_DESCRIPTIONS = {
    "rouge1_f": gettext_noop("Words shared with the reference: F of precision and recall."),
    "rouge2_f": gettext_noop("Word pairs shared with the reference: F of precision and recall."),
    "rougeL_f": gettext_noop(
        "The longest sequence of words in the same order as in the reference: F of precision "
        "and recall."
    ),
    "rougeLsum_f": gettext_noop(
        "Like ROUGE-L, but sentence by sentence, so the order of sentences does not matter."
    ),
    "rouge1_precision": gettext_noop("The share of the summary's words that the reference has."),
    "rouge1_recall": gettext_noop("The share of the reference's words that the summary has."),
    "rouge2_precision": gettext_noop(
        "The share of the summary's word pairs that the reference has."
    ),
    "rouge2_recall": gettext_noop("The share of the reference's word pairs that the summary has."),
    "rougeL_precision": gettext_noop("The longest shared sequence, as a share of the summary."),
    "rougeL_recall": gettext_noop("The longest shared sequence, as a share of the reference."),
    "rougeLsum_precision": gettext_noop(
        "The sequences shared between sentences, as a share of the summary."
    ),
    "rougeLsum_recall": gettext_noop(
        "The sequences shared between sentences, as a share of the reference."
    ),
}
_ENDINGS = {"f": "", "precision": " P", "recall": " R"}


def _metric(name: str, description: str) -> Metric:
    variant, part = name.removeprefix("rouge").split("_")
    label = f"ROUGE-{variant}{_ENDINGS[part]}"
    return Metric(name, label, description, headline=part == "f", digits=4)


METRICS = tuple(_metric(name, description) for name, description in _DESCRIPTIONS.items())


def label(name: str) -> str:
    return next(metric.label for metric in METRICS if metric.name == name)
