"""The leaderboard's columns."""

from collections.abc import Sequence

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
_EXTRA_DESCRIPTIONS = {
    "rouge3_f": gettext_noop("Word triples shared with the reference: F of precision and recall."),
    "rouge3_precision": gettext_noop(
        "The share of the summary's word triples that the reference has."
    ),
    "rouge3_recall": gettext_noop(
        "The share of the reference's word triples that the summary has."
    ),
    "rouge4_f": gettext_noop(
        "Four-word phrases shared with the reference: F of precision and recall."
    ),
    "rouge4_precision": gettext_noop(
        "The share of the summary's four-word phrases that the reference has."
    ),
    "rouge4_recall": gettext_noop(
        "The share of the reference's four-word phrases that the summary has."
    ),
    "rougeSU4_f": gettext_noop(
        "Words, and pairs with up to four words between them, shared with the reference: F of "
        "precision and recall."
    ),
    "rougeSU4_precision": gettext_noop(
        "The share of the summary's words and nearby pairs that the reference has."
    ),
    "rougeSU4_recall": gettext_noop(
        "The share of the reference's words and nearby pairs that the summary has."
    ),
}
_ENDINGS = {"f": "", "precision": " P", "recall": " R"}


def _metric(name: str, description: str) -> Metric:
    variant, part = name.removeprefix("rouge").split("_")
    label = f"ROUGE-{variant}{_ENDINGS[part]}"
    return Metric(name, label, description, headline=part == "f", digits=4)


METRICS = tuple(_metric(name, description) for name, description in _DESCRIPTIONS.items())


def metrics_for(columns: Sequence[str]) -> list[Metric]:
    """The metrics of these columns, with every F first."""
    described = (_DESCRIPTIONS | _EXTRA_DESCRIPTIONS).items()
    chosen = [_metric(name, description) for name, description in described if name in columns]
    return sorted(chosen, key=lambda metric: not metric.headline)


def label(name: str) -> str:
    return next(metric.label for metric in METRICS if metric.name == name)
