"""Shows summaries beside their references, with the shared words marked."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from scoring.analysis import Example, Examples, Mark, Passage, Span
from scoring.kinds.summarization.dataset import Gold
from scoring.kinds.summarization.runs import Run
from scoring.kinds.summarization.tokens import compose
from scoring.kinds.summarization.vocabulary import Vocabulary
from scoring.language import gettext as _
from scoring.texts.marks import marked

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
    pieces = list(_pieces(text.strip()[:_CHARACTERS], vocabulary))
    spans = marked(pieces, others, otherwise, limit)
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
