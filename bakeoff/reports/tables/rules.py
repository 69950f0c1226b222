"""When two runs count as different, and why some are not tested, in the reader's language."""

from django.utils.translation import gettext as _

from bakeoff.reports.tables import board_rows
from scoring.categories import FEW_ITEMS
from scoring.document import Document
from scoring.rubric import Rubric
from scoring.significance.bootstrap import ALPHA, RESAMPLES, SEED
from scoring.significance.halves import Halves
from scoring.significance.methods import method_named
from scoring.significance.untested import Untested


def method_name(method: str) -> str:
    return _(method_named(method).wording.label)


def on_page(method: str, rubric: Rubric, metric: str) -> str:
    return _filled(method_named(method).wording.rule, rubric, metric, ", ", RESAMPLES, SEED)


def in_paper(rule: str, rubric: Rubric, document: Document) -> str:
    """One of the texts of a method's `Wording`."""
    resamples, seed = document["resamples"], document["seed"]
    return _filled(rule, rubric, document["metric"], _(" or "), resamples, seed)


def _filled(rule: str, rubric: Rubric, metric: str, joint: str, resamples: int, seed: int) -> str:
    return _(rule).format(
        metric=_(rubric.metric(metric).label),
        metrics=joint.join(_(rubric.metric(name).label) for name in rubric.margins),
        alpha=ALPHA,
        resamples=f"{resamples:,}",
        seed=seed,
    )


def beneath(document: Document, rubric: Rubric, *, is_final: bool = True) -> dict[str, object]:
    """What boards/notes.html says of the tests."""
    is_tested = any(row["interval"] or row["group"] for row in document["rows"])
    return {
        "method": on_page(document["significance"], rubric, document["metric"]),
        "is_tested": is_tested and not _is_too_small(document),
        "untested": why_untested(document, rubric, is_final=is_final),
    }


def _is_too_small(document: Document) -> bool:
    return "category" in document and document["categories"][document["category"]] < FEW_ITEMS


def why_untested(document: Document, rubric: Rubric, *, is_final: bool) -> str:
    """Why some or all of a board's scores are not tested, or "" if all are.

    Unless it `is_final`, a program's intervals may be yet to come.
    """
    sentences = _why_unranked(document)
    if reason := _why_none_is_tested(document, rubric):
        return " ".join([reason, *sentences])
    roles = {row["role"] for row in board_rows.untested(document)}
    if "run" in roles and is_final and document["significance"] == Halves.name:
        sentences.append(
            _("Where no interval is shown, none could be had from the scores on random halves.")
        )
    if "run" in roles:
        sentences.append(_("A run with no interval keeps its rank, and is not tested."))
    if "baseline" in roles:
        sentences.append(_("The baseline has no interval, so no run is tested against it."))
    return " ".join(sentences)


def _why_unranked(document: Document) -> list[str]:
    if all(run["rank"] for run in board_rows.runs(document)):
        return []
    if "category" in document:
        return [_("A run with no score in this category has no rank.")]
    return [_("A run that has not been rated has no rank.")]


def _why_none_is_tested(document: Document, rubric: Rubric) -> str:
    if _is_too_small(document):
        return _("So few items cannot show which differences are real, so there are no groups.")
    if document["significance"] != Untested.name:
        return ""
    if "category" in document and Untested.name not in rubric.significance:
        message = _("There are no groups, because no run has {count} of these items rated.")
        return message.format(count=FEW_ITEMS)
    return on_page(Untested.name, rubric, document["metric"])
