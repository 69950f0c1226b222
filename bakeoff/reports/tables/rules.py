"""When a significance method counts two runs as different, in the reader's language."""

from django.utils.translation import gettext as _

from scoring.rubric import Rubric
from scoring.significance.bootstrap import ALPHA, RESAMPLES, SEED
from scoring.significance.methods import method_named


def method_name(method: str) -> str:
    return _(method_named(method).wording.label)


def on_page(method: str, rubric: Rubric, metric: str) -> str:
    return _filled(method_named(method).wording.rule, rubric, metric, ", ", RESAMPLES, SEED)


def in_paper(method: str, rubric: Rubric, metric: str, *, resamples: int, seed: int) -> str:
    rule = method_named(method).wording.rule_in_paper
    return _filled(rule, rubric, metric, _(" or "), resamples, seed)


def _filled(rule: str, rubric: Rubric, metric: str, joint: str, resamples: int, seed: int) -> str:
    return _(rule).format(
        metric=_(rubric.metric(metric).label),
        metrics=joint.join(_(rubric.metric(name).label) for name in rubric.margins),
        alpha=ALPHA,
        resamples=f"{resamples:,}",
        seed=seed,
    )
