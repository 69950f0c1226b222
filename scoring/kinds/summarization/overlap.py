"""Shows summaries beside their references, with the shared words marked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from scoring.analysis import Example, Examples, Mark, Passage, Span
from scoring.kinds.summarization.dataset import Gold
from scoring.kinds.summarization.runs import Run
from scoring.kinds.summarization.tokens import compose
from scoring.kinds.summarization.vocabulary import UNKNOWN, Vocabulary
from scoring.language import gettext as _

_CHARACTERS = 2000
_REFERENCES = 4
_LABEL = 60


def examples(
    title: str, documents: Sequence[int], runs: Mapping[str, Run], gold: Gold, note: str = ""
) -> Examples:
    legend: dict[Mark, str] = {
        "good": _("In both the summary and a reference"),
        "missed": _("In the reference, but left out"),
    }
    items = [_example(int(at), runs, gold) for at in documents]
    return Examples(title, items, legend, with_numbering(note, gold))


def with_numbering(note: str, gold: Gold) -> str:
    """Add how documents are counted, where their ids could be taken for line numbers."""
    if any(id != str(number) for number, id in enumerate(gold.ids, 1)):
        return note
    numbering = _(
        "Documents are numbered from 1, and blank lines and headers do not count. The numbers "
        "are the lines of the test input as downloaded from the site, and may not be those of "
        "other files."
    )
    return f"{note} {numbering}".lstrip()


def _example(document: int, runs: Mapping[str, Run], gold: Gold) -> Example:
    rouge = gold.rouge
    vocabulary, limit = rouge.vocabulary, rouge.options.max_words
    references = [
        rouge.references[at].tolist() for at in range(*rouge.firsts[document : document + 2])
    ]
    encoded = vocabulary.encode([run[document] for run in runs.values()])
    summaries = [encoded[at][:limit].tolist() for at in range(len(runs))]
    passages = []
    for number, text in enumerate(gold.references[document][:_REFERENCES], 1):
        label = _("Reference {number}").format(number=number)
        spans = _mark(text, summaries, vocabulary, "missed", None)
        passages.append(Passage(label if len(references) > 1 else _("Reference"), spans))
    for name, run in runs.items():
        passages.append(Passage(name, _mark(run[document], references, vocabulary, None, limit)))
    return Example(_("Document {id}").format(id=gold.ids[document][:_LABEL]), passages)


def _mark(
    text: str,
    others: list[list[int]],
    vocabulary: Vocabulary,
    otherwise: Mark | None,
    limit: int | None,
) -> list[Span]:
    """Mark each token as often as one of the other texts has it, as ROUGE-1 counts."""
    pieces = list(_pieces(text.strip()[:_CHARACTERS], vocabulary))
    words = [(at, token) for at, (_piece, token) in enumerate(pieces) if token is not None][:limit]
    spare: Counter[int] = Counter()
    for other in others:
        spare |= Counter(other)
    bigrams = {bigram for other in others for bigram in pairwise(other)}
    phrases = {
        at for pair in pairwise(words) if (pair[0][1], pair[1][1]) in bigrams for at, _token in pair
    }
    marks: list[Mark | None] = [None] * len(pieces)
    # Where a word occurs too often, the credit goes first to its use in a shared phrase.
    for at, token in sorted(words, key=lambda word: word[0] not in phrases):
        marks[at] = "good" if token != UNKNOWN and spare[token] > 0 else otherwise
        spare[token] -= 1
    for at in range(1, len(pieces) - 1):
        if pieces[at][0] == " " and marks[at - 1] == marks[at + 1]:
            marks[at] = marks[at - 1]
    spans = [
        Span("".join(piece for (piece, _token), _mark in group), mark)
        for mark, group in groupby(zip(pieces, marks, strict=True), key=lambda each: each[1])
    ]
    return [*spans, Span(" …")] if len(text.strip()) > _CHARACTERS else spans


def _pieces(text: str, vocabulary: Vocabulary) -> Iterator[tuple[str, int | None]]:
    """The whole text as its tokens, each with its number, and what lies between them."""

    def role(item: tuple[int, str]) -> int | str:
        spaced = vocabulary.space(item[1])
        if spaced.isspace():
            return "between"
        return item[0] if spaced.startswith(" ") else "word"

    composed = compose(text) if vocabulary.tokenizer == "unicode" else text
    for _role, group in groupby(enumerate(composed), key=role):
        piece = "".join(character for _at, character in group)
        words = vocabulary.space(piece).split()
        yield piece, vocabulary.number(words[0]) if words else None
