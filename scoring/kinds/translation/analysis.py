"""What the test set is like, and where runs go wrong."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import islice
from operator import and_, or_

import numpy as np

from scoring.analysis import Table, Value, View
from scoring.kind import Array, totals_of
from scoring.kinds.translation import metrics
from scoring.kinds.translation.dataset import Gold
from scoring.kinds.translation.examples import LABEL, examples
from scoring.kinds.translation.runs import Run
from scoring.kinds.translation.tokens import bleu_words
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.texts.bands import bands

_EXAMPLES = 5
_HARDEST = 10
_WORDS = 15


def describe(gold: Gold) -> Mapping[str, int | float | None]:
    references = bleu_words([text for each in gold.references for text in each], gold.tokenizer)
    count, tokens = len(gold.ids), sum(map(len, references))
    # The tokenizer suits the references' language, and may not suit the sources'.
    source = sum(map(len, gold.sources)) / count if gold.sources else None
    return {
        gettext_noop("Segments"): count,
        gettext_noop("References per segment"): len(references) / count,
        gettext_noop("Characters per source"): source,
        gettext_noop("Tokens per reference"): tokens / len(references),
        gettext_noop("Reference tokens"): tokens,
        gettext_noop("Reference types"): len({word for words in references for word in words}),
    }


def analyse(run: Run, gold: Gold) -> Sequence[View]:
    statistics = gold.prepared.count(run)
    order = _worst_first(_merits(statistics), gold)
    worst = order[: min(_EXAMPLES, len(order) // 2)]
    best = order[len(worst) :][::-1][:_EXAMPLES]
    named, note = {_("Translation"): run}, _("By the segment's chrF.")
    views: list[View] = [
        _precisions(statistics),
        _by_length(statistics, gold),
        *_words(run, gold),
        examples(_("Best translations"), best, named, gold, note),
    ]
    if worst:
        views.append(examples(_("Worst translations"), worst, named, gold, note))
    return views


def analyse_all(runs: Sequence[Run], gold: Gold) -> Sequence[View]:
    if not runs:
        return []
    merits = np.array([_merits(gold.prepared.count(run)) for run in runs])
    best, mean = merits.max(axis=0), merits.mean(axis=0)
    hardest = _worst_first(best, gold)[:_HARDEST]
    table = Table(
        _("Segments that every system does badly on"),
        [_("Segment"), _("Best run"), _("Mean of runs")],
        [[gold.ids[at][:LABEL], float(best[at]), float(mean[at])] for at in hardest],
        _(
            "Scores are the segment's chrF. "
            "A reference that no system comes near may be faulty, or belong to another segment."
        ),
    )
    winners = merits.argmax(axis=0).tolist()
    closest = {_("Closest translation"): [runs[winner][at] for at, winner in enumerate(winners)]}
    return [table, examples(_("The hardest segments"), hardest[:_EXAMPLES], closest, gold)]


def _merits(statistics: Array) -> Array:
    return metrics.chrf(statistics[:, metrics.CHRF])


def _worst_first(merits: Array, gold: Gold) -> list[int]:
    """The segments that have a reference to be judged by."""
    return [at for at in np.argsort(merits, kind="stable").tolist() if any(gold.references[at])]


def _precisions(statistics: Array) -> Table:
    totals = statistics.sum(axis=0)
    pairs = zip(totals[metrics.MATCHES].tolist(), totals[metrics.NGRAMS].tolist(), strict=True)
    rows: list[list[Value]] = [
        [length, given, matches, 100 * matches / given if given else None]
        for length, (matches, given) in enumerate(pairs, 1)
    ]
    columns = [_("Tokens"), _("In the run"), _("Matched"), _("Precision")]
    return Table(_("BLEU by length of phrase"), columns, rows)


def _by_length(statistics: Array, gold: Gold) -> Table:
    """By the first reference, so that every run has the same bands."""
    lengths = np.array([len(each) for each in bleu_words(gold.first_references(), gold.tokenizer)])
    rows: list[list[Value]] = []
    for name, inside in bands(lengths):
        values = metrics.measure(totals_of(statistics[inside]))
        scores = (float(values[each][0]) for each in ("bleu", "chrf", "length_ratio"))
        rows.append([name, int(inside.sum()), *(None if np.isnan(x) else x for x in scores)])
    columns = [_("Tokens"), _("Segments"), "BLEU", "chrF", _("Length ratio")]
    return Table(_("Scores by reference length"), columns, rows)


def _words(run: Run, gold: Gold) -> list[Table]:
    missed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    filled = [list(filter(None, texts)) for texts in gold.references]
    bags = map(Counter, bleu_words([text for texts in filled for text in texts], gold.tokenizer))
    for given, texts in zip(map(Counter, bleu_words(run, gold.tokenizer)), filled, strict=True):
        wanted = list(islice(bags, len(texts))) or [Counter()]
        missed.update(reduce(and_, wanted) - given)
        added.update(given - reduce(or_, wanted))
    tables = [
        (_("Words most often left out"), missed, _("Every reference of the segment has them.")),
        (_("Words most often added"), added, _("No reference of the segment has them as often.")),
    ]
    return [
        Table(title, [_("Word"), _("Times")], _commonest(words), note)
        for title, words, note in tables
        if words
    ]


def _commonest(words: Counter[str]) -> list[list[Value]]:
    return [[word[:LABEL], count] for word, count in words.most_common(_WORDS)]
