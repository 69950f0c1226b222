"""Shows translations beside their sources and references, with the shared words marked."""

from collections.abc import Iterator, Mapping, Sequence

from scoring.analysis import Example, Examples, Mark, Passage, Span
from scoring.kinds.translation.dataset import Gold
from scoring.kinds.translation.runs import Run
from scoring.kinds.translation.tokens import bleu_words
from scoring.language import gettext as _
from scoring.texts.marks import Piece, marked

_CHARACTERS = 2000
_REFERENCES = 4
LABEL = 60


def examples(
    title: str, segments: Sequence[int], runs: Mapping[str, Run], gold: Gold, note: str = ""
) -> Examples:
    legend: dict[Mark, str] = {
        "good": _("In both the translation and a reference"),
        "missed": _("In the reference, but left out"),
    }
    return Examples(title, [_example(int(at), runs, gold) for at in segments], legend, note)


def _example(segment: int, runs: Mapping[str, Run], gold: Gold) -> Example:
    references, translations = gold.references[segment], [run[segment] for run in runs.values()]
    wanted, given = (bleu_words(each, gold.tokenizer) for each in (references, translations))
    passages = [Passage(_("Source"), _spans(gold.sources[segment], [], []))] if gold.sources else []
    for at, text in enumerate(references[:_REFERENCES]):
        label = _("Reference {number}").format(number=at + 1)
        spans = _spans(text, wanted[at], given, "missed")
        passages.append(Passage(label if len(references) > 1 else _("Reference"), spans))
    for name, text, words in zip(runs, translations, given, strict=True):
        passages.append(Passage(name, _spans(text, words, wanted)))
    return Example(_("Segment {id}").format(id=gold.ids[segment][:LABEL]), passages)


def _spans(
    text: str, words: list[str], others: list[list[str]], otherwise: Mark | None = None
) -> list[Span]:
    spans = marked(list(_pieces(text[:_CHARACTERS], words)), others, otherwise)
    return [*spans, Span(" …")] if len(text) > _CHARACTERS else spans


def _pieces(text: str, words: list[str]) -> Iterator[Piece]:
    """The whole text as its words and what lies between. One that was respelled is passed over."""
    end = 0
    for word in words[:_CHARACTERS]:
        if (start := text.find(word, end)) < 0:
            continue
        if start > end:
            yield text[end:start], None
        yield word, word
        end = start + len(word)
    if end < len(text):
        yield text[end:], None
