"""Where runs go wrong, as tables of bounded size."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

import numpy as np

from scoring.analysis import Table, Value, View
from scoring.files.file import shortened
from scoring.kind import Array
from scoring.kinds.tagging.examples import label, show
from scoring.kinds.tagging.gold import Gold, Overlay
from scoring.kinds.tagging.metrics import ratio
from scoring.kinds.tagging.runs import Run
from scoring.kinds.tagging.spans import Spans
from scoring.language import gettext as _
from scoring.language import gettext_noop

_TYPES, _ROWS, _SENTENCES = 100, 25, 10


def describe(gold: Gold) -> dict[str, int | float | None]:
    """The statistics of a test set."""
    found: dict[str, int | float | None] = {
        gettext_noop("Sentences"): len(gold.sentences),
        gettext_noop("Tokens"): gold.sentences.size,
    }
    if gold.is_plain:
        found[gettext_noop("Tags")] = len(gold.type_codes)
    else:
        found[gettext_noop("Entities")] = len(gold.spans)
        found[gettext_noop("Entity types")] = len(gold.type_codes)
    return found | {gettext_noop("OOV rate"): float(gold.is_oov.mean()) if gold.lexicon else None}


def analyse(run: Run, gold: Gold) -> list[View]:
    """One run's scores by type, kinds of error, confusions, misses and worst sentences."""
    overlay = Overlay.of(run.spans, gold)
    views: list[View] = [_by_type(overlay, gold)]
    if not gold.is_plain:
        views.append(_errors(run.spans, overlay, gold))
    if (confusions := _confusions(overlay, gold)).rows:
        views.append(confusions)
    if not overlay.found.all():
        views.append(_missed(_("Most often missed"), ~overlay.found, gold))
    starts = np.append(gold.spans.starts[~overlay.found], run.spans.starts[~overlay.is_correct])
    if len(starts):
        errors = np.bincount(gold.sentence_at[starts])
        worst = np.argsort(-errors, kind="stable")[: min(_SENTENCES, int((errors > 0).sum()))]
        views.append(show(_("Worst sentences"), worst.tolist(), {_("Run"): run}, gold))
    return views


def analyse_all(runs: Sequence[Run], gold: Gold) -> list[View]:
    """What no run finds."""
    if not runs:
        return []
    missed = np.ones(len(gold.spans), bool)
    for run in runs:
        missed &= ~Overlay.of(run.spans, gold).found
    note = _(
        "Of {total} in the gold, every run misses {count} in the same place. "
        "These are the hardest cases, or mistakes in the gold."
    ).format(total=f"{len(missed):,}", count=f"{missed.sum():,}")
    return [_missed(_("Missed by every run"), missed, gold, note)]


def _by_type(overlay: Overlay, gold: Gold) -> Table:
    names = overlay.names
    counts = wanted, given, correct = [
        np.bincount(codes, minlength=len(names))
        for codes in (gold.spans.types.codes, overlay.types, overlay.types[overlay.is_correct])
    ]
    scores = [ratio(correct, given), ratio(correct, wanted), ratio(2 * correct, wanted + given)]
    order = sorted(range(len(names)), key=lambda at: (-wanted[at], -given[at], names[at]))
    rows: list[list[Value]] = [
        [shortened(names[at]) or "–", *(column[at].item() for column in (*counts, *scores))]
        for at in order[:_TYPES]
    ]
    columns = [_("Type"), _("Gold"), _("Run"), _("Correct"), _("Precision"), _("Recall"), _("F")]
    note = _("Only the {count} commonest types are shown.").format(count=_TYPES)
    return Table(_("Scores by type"), columns, rows, note if len(names) > _TYPES else "")


def _overlaps(spans: Spans, others: Spans) -> Array:
    """For each entity, whether it shares a token with any of the others."""
    return others.starts.searchsorted(spans.ends) > others.ends.searchsorted(spans.starts, "right")


def _errors(spans: Spans, overlay: Overlay, gold: Gold) -> Table:
    touched, twins = int(_overlaps(gold.spans, spans).sum()), int((overlay.twins >= 0).sum())
    counts = {
        _("Missed"): len(gold.spans) - touched,
        _("Spurious"): int((~_overlaps(spans, gold.spans)).sum()),
        _("Wrong type"): twins - int(overlay.found.sum()),
        _("Wrong boundary"): touched - twins,
    }
    total = sum(counts.values())
    rows: list[list[Value]] = [
        [name, count, count / total if total else None] for name, count in counts.items()
    ]
    note = _(
        "Each gold entity that the run does not find is counted once: the run marks none of its "
        "tokens (missed), exactly its tokens (wrong type), or some of them or more (wrong "
        "boundary). An entity of the run that touches none in the gold is spurious."
    )
    return Table(_("Kinds of error"), [_("Error"), _("Entities"), _("Share")], rows, note)


def _confusions(overlay: Overlay, gold: Gold) -> Table:
    confused = (overlay.twins >= 0) & ~overlay.is_correct
    wanted, given = gold.spans.types.codes[overlay.twins[confused]], overlay.types[confused]
    pairs = Counter(zip(wanted.tolist(), given.tolist(), strict=True)).most_common(_ROWS)
    rows: list[list[Value]] = [
        [*(shortened(overlay.names[code]) for code in pair), times] for pair, times in pairs
    ]
    return Table(_("Most-confused types"), [_("Gold"), _("Run"), _("Times")], rows)


def _missed(title: str, missed: Array, gold: Gold, note: str = "") -> Table:
    """The entities most often missed, each with the sentence in which that first happens."""
    entities = list(zip(gold.spans.texts(gold.words), gold.spans.types.written(), strict=True))
    occurrences, lost = Counter(entities), list(compress(entities, missed))
    sentences = gold.sentence_at[gold.spans.starts[missed]]
    columns = [_("Text"), _("Type"), _("Times missed"), _("Times in the gold"), _("First missed")]
    columns += [_("In vocabulary")] * bool(gold.lexicon)
    rows = []
    for (text, type), times in Counter(lost).most_common(_ROWS):
        first = label(int(sentences[lost.index((text, type))]), gold)
        row: list[Value] = [shortened(text.replace("\t", " ")), shortened(type), times]
        row += [occurrences[text, type], first, _("Yes") if text in gold.lexicon else _("No")]
        rows.append(row[: len(columns)])
    return Table(title, columns, rows, note)
