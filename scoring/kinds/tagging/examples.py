"""Sentences of runs beside the gold, with the entities marked."""

from collections.abc import Mapping, Sequence

import numpy as np

from scoring.analysis import Example, Examples, Mark, Passage, Span
from scoring.files.file import shortened
from scoring.kind import Array
from scoring.kinds.tagging.gold import Gold, Overlay
from scoring.kinds.tagging.runs import Run
from scoring.kinds.tagging.spans import Spans
from scoring.language import gettext as _

_MOST_SENTENCES = 50
#: A longer sentence is cut to this many tokens, from a little before its first error.
_WIDTH, _LEAD = 80, 8


def show(title: str, sentences: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
    """These sentences of the gold and of each run."""
    missed = np.zeros(len(gold.spans), bool)
    texts: list[tuple[str, Spans, Array, Mark]] = [(_("Gold"), gold.spans, missed, "missed")]
    for name, run in runs.items():
        overlay = Overlay.of(run.spans, gold)
        missed |= ~overlay.found
        texts.append((name, run.spans, ~overlay.is_correct, "bad"))
    errors = np.unique(np.concatenate([spans.starts[wrong] for _n, spans, wrong, _m in texts]))
    examples = []
    for index in sentences[:_MOST_SENTENCES]:
        first, last = gold.sentences.firsts[index : index + 2].tolist()
        error = errors[(first <= errors) & (errors < last)].min(initial=last)
        start = first if error == last else int(max(first, min(error - _LEAD, last - _WIDTH)))
        shown = range(start, min(start + _WIDTH, last))
        before, after = [Span("… ")] * (start > first), [Span(" …")] * (shown.stop < last)
        passages = [
            Passage(name, [*before, *_marked(shown, spans, wrong, mark, gold), *after])
            for name, spans, wrong, mark in texts
        ]
        examples.append(Example(label(index, gold), passages))
    legend: dict[Mark, str] = {"missed": _("In the gold, and missed"), "bad": _("Wrong")}
    if not gold.is_plain:
        legend["good"] = _("Correct")
    return Examples(title, examples, legend)


def label(index: int, gold: Gold) -> str:
    ids = gold.sentences.ids
    return _("Sentence {number}").format(number=shortened(ids[index]) if ids else index + 1)


def _marked(shown: range, spans: Spans, wrong: Array, mark: Mark, gold: Gold) -> list[Span]:
    def words(start: int, end: int) -> str:
        return " ".join(map(shortened, gold.words[start:end]))

    pieces, done = [], shown.start
    for at in range(spans.ends.searchsorted(done, "right"), spans.starts.searchsorted(shown.stop)):
        if gold.is_plain and not wrong[at]:
            continue
        start, end = max(int(spans.starts[at]), done), min(int(spans.ends[at]), shown.stop)
        text, type = words(start, end), shortened(spans.types.names[spans.types.codes[at]])
        text = f"{text}/{type}" if gold.is_plain else f"[{text}]{type}"
        pieces += [Span(words(done, start)), Span(text, mark if wrong[at] else "good")]
        done = end
    pieces.append(Span(words(done, shown.stop)))
    return [each for piece in pieces if piece.text for each in (Span(" "), piece)][1:]
