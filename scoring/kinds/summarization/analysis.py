"""What the test set is like, and where runs go wrong."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.analysis import Table, Value, View
from scoring.kind import Array
from scoring.kinds.summarization.dataset import Gold
from scoring.kinds.summarization.metrics import label
from scoring.kinds.summarization.overlap import examples, with_numbering
from scoring.kinds.summarization.rouge import Scores
from scoring.kinds.summarization.runs import Run
from scoring.kinds.summarization.vocabulary import Vocabulary
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.texts.bands import bands
from scoring.texts.stored import has_sources

_EXAMPLES = 5
_HARDEST = 10
_SHOWN = ("rouge1_precision", "rouge1_recall", "rouge1_f", "rouge2_f", "rougeL_f", "rougeLsum_f")


def describe(gold: Gold) -> Mapping[str, int | float | None]:
    tokenizer = gold.rouge.options.tokenizer
    # Types are counted before stemming.
    words = Vocabulary([text for texts in gold.references for text in texts], tokenizer, stem=False)
    references = words.references
    count = len(references.lengths)
    sources = words.encode(gold.sources()) if has_sources(gold.input) else None
    return {
        gettext_noop("Documents"): len(gold.ids),
        gettext_noop("References per document"): count / len(gold.ids),
        gettext_noop("Tokens per source"): float(sources.lengths.mean()) if sources else None,
        gettext_noop("Tokens per reference"): len(references.tokens) / count,
        gettext_noop("Sentences per reference"): int(gold.rouge.references.opens.sum()) / count,
        gettext_noop("Reference tokens"): len(references.tokens),
        gettext_noop("Reference types"): len(words) - 1,
    }


def analyse(run: Run, gold: Gold) -> Sequence[View]:
    rouge = gold.rouge
    scores = rouge.score(run)
    wanted = np.add.reduceat(rouge.references.lengths, rouge.firsts[:-1]) // np.diff(rouge.firsts)
    order = np.argsort(_merits(scores), kind="stable")
    worst = order[: min(_EXAMPLES, len(order) // 2)]
    best = order[len(worst) :][::-1][:_EXAMPLES]
    named, note = {_("Summary"): run}, _("By the mean of ROUGE-1 and ROUGE-2 F.")
    views: list[View] = [
        _by_length(_("Scores by summary length"), scores.lengths, scores),
        _by_length(_("Scores by reference length"), wanted, scores),
        examples(_("Best summaries"), best.tolist(), named, gold, note),
    ]
    if len(worst):
        views.append(examples(_("Worst summaries"), worst.tolist(), named, gold, note))
    return views


def analyse_all(runs: Sequence[Run], gold: Gold) -> Sequence[View]:
    if not runs:
        return []
    best, total = np.zeros((2, len(gold.ids)))
    winners = np.zeros(len(gold.ids), np.int64)
    for number, run in enumerate(runs):
        merits = _merits(gold.rouge.score(run))
        winners[merits > best] = number
        best, total = np.maximum(best, merits), total + merits
    hardest = np.argsort(best, kind="stable")[:_HARDEST].tolist()
    note = _(
        "Scores are the mean of ROUGE-1 and ROUGE-2 F. "
        "A reference that no system comes near may be faulty, or belong to another document."
    )
    table = Table(
        _("Documents that every system does badly on"),
        [_("Document"), _("Best run"), _("Mean of runs")],
        [[gold.ids[at][:60], float(best[at]), float(total[at]) / len(runs)] for at in hardest],
        with_numbering(note, gold),
    )
    closest = {
        _("Closest summary"): [runs[winner][at] for at, winner in enumerate(winners.tolist())]
    }
    return [table, examples(_("The hardest documents"), hardest[:_EXAMPLES], closest, gold)]


def _merits(scores: Scores) -> Array:
    return (scores.column("rouge1_f") + scores.column("rouge2_f")) / 2


def _by_length(title: str, lengths: Array, scores: Scores) -> Table:
    rows: list[list[Value]] = []
    for name, inside in bands(lengths):
        means = [float(scores.column(each)[inside].mean()) for each in _SHOWN]
        rows.append([name, int(inside.sum()), *means])
    return Table(title, [_("Tokens"), _("Documents"), *map(label, _SHOWN)], rows)
