"""Sentences of runs beside the gold, with the wrong words marked."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from scoring.analysis import Example, Examples, Mark, Passage, Span
from scoring.kind import Array
from scoring.kinds.segmentation.gold import Gold, Overlay
from scoring.kinds.segmentation.matching import Run
from scoring.kinds.segmentation.segmented import Segmented
from scoring.kinds.segmentation.wording import numbering
from scoring.language import gettext as _

_MOST_SENTENCES = 50
#: A longer sentence is cut to this many characters, from a little before its first error.
_WIDTH, _LEAD = 240, 20


def show(title: str, sentences: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples:
    """These sentences of the gold and of each run."""
    missed = np.zeros(gold.text.word_count, bool)
    texts: list[tuple[str, Segmented, Array, Mark]] = [(_("Gold"), gold.text, missed, "missed")]
    for name, run in runs.items():
        overlay = Overlay.of(run.text, gold)
        missed |= ~overlay.found
        wrong = np.ones(run.text.word_count, bool)
        wrong[overlay.intact] = ~np.isin(overlay.starts, gold.text.words[:-1][overlay.found])
        texts.append((name, run.text, wrong, "bad"))
    examples = []
    for index in sentences[:_MOST_SENTENCES]:
        skipped = _skipped(index, missed, gold)
        passages = [
            Passage(name, _spans(text, index, skipped, marked, mark))
            for name, text, marked, mark in texts
        ]
        examples.append(Example(_("Sentence {number}").format(number=index + 1), passages))
    legend: dict[Mark, str] = {
        "missed": _("A gold word that was missed"),
        "bad": _("A word with a wrong boundary"),
    }
    return Examples(title, examples, legend, numbering())


def _skipped(index: int, missed: Array, gold: Gold) -> int:
    """How many characters to leave out at the start of a sentence."""
    start, end = gold.text.sentences[index : index + 2]
    first, last = gold.first_words[index : index + 2]
    error = gold.text.words[first + missed[first:last].argmax()]
    return int(max(0, min(error - _LEAD, end - _WIDTH) - start))


def _spans(text: Segmented, index: int, skipped: int, marked: Array, mark: Mark) -> list[Span]:
    sentence_start, sentence_end = text.sentences[index : index + 2].tolist()
    start = min(sentence_start + skipped, sentence_end - 1)
    end = min(start + _WIDTH, sentence_end)
    first = int(text.words.searchsorted(start, "right")) - 1
    edges = text.words[first : text.words.searchsorted(end) + 1].clip(start, end).tolist()
    spans, plain = [], "… " * (start > sentence_start)
    for word, (left, right) in enumerate(pairwise(edges), first):
        plain += " " * (word > first)
        if marked[word]:
            spans += [Span(plain), Span(text.characters[left:right], mark)]
            plain = ""
        else:
            plain += text.characters[left:right]
    spans.append(Span(plain + " …" * (end < sentence_end)))
    return [span for span in spans if span.text]
