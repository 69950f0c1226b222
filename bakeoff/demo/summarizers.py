"""Small extractive summarizers. Each gives every sentence a weight, and the heaviest are kept."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from bakeoff.demo.run import DemoRun
from scoring.language import gettext_noop

#: A document as the content words of each of its sentences.
Document = Sequence[Sequence[str]]
Weigh = Callable[[Document], Sequence[float]]

_SENTENCES = 2
_FUNCTION_WORD = re.compile(
    r"\w{1,2}|the|and|for|that|will|has|have|had|was|were|are|with|from|its"
)


def word_frequency(document: Document) -> list[float]:
    counts = Counter(word for words in document for word in words)
    return [sum(counts[word] - 1 for word in words) for words in document]


def frequency_and_position(document: Document) -> list[float]:
    repeats = word_frequency(document)
    return [(len(words) + repeats[at]) / (at + 4) ** 0.5 for at, words in enumerate(document)]


def textrank(document: Document) -> list[float]:
    links = np.array([[len({*one} & {*other}) for other in document] for one in document]) + 0.01
    np.fill_diagonal(links, 0)
    ranks = np.ones(len(document))
    for _ in range(30):
        ranks = 0.15 + 0.85 * ranks @ (links / links.sum(axis=1, keepdims=True))
    return ranks.tolist()


def centroid(document: Document) -> list[float]:
    centre = Counter(word for words in document for word in words)
    return [
        sum(centre[word] for word in words) / math.hypot(*Counter(words).values())
        for words in document
    ]


def longest(document: Document) -> list[float]:
    return [len(words) for words in document]


def shortest(document: Document) -> list[float]:
    return [-len(words) for words in document]


def first_and_last(document: Document) -> list[float]:
    return [at in (0, len(document) - 1) for at in range(len(document))]


_SYSTEMS: list[tuple[str, str, Weigh, str]] = [
    (
        "Word Frequency",
        "frequency",
        word_frequency,
        gettext_noop("Picks the sentences whose words the story repeats most."),
    ),
    (
        "Word Frequency",
        "frequency-and-position",
        frequency_and_position,
        gettext_noop("Picks long sentences with repeated words, and prefers those near the top."),
    ),
    (
        "TextRank",
        "textrank",
        textrank,
        gettext_noop("Runs PageRank on a graph that links sentences by the words they share."),
    ),
    (
        "Centroid",
        "centroid",
        centroid,
        gettext_noop("Picks the sentences closest, by cosine, to the story's bag of words."),
    ),
    (
        "Long Sentences",
        "longest",
        longest,
        gettext_noop("Picks the sentences with the most content words."),
    ),
    (
        "Short Sentences",
        "shortest",
        shortest,
        gettext_noop("Picks the sentences with the fewest content words."),
    ),
    (
        "Bookends",
        "first-and-last",
        first_and_last,
        gettext_noop("Picks the opening sentence and the closing one."),
    ),
]


def runs(folder: Path) -> Iterator[DemoRun]:
    """Every system's run on every board of the task in `folder`."""
    for path in sorted(folder.glob("*/sources.jsonl")):
        sources = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        for team, name, weigh, description in _SYSTEMS:
            records = ({**source, "text": _summarize(source["text"], weigh)} for source in sources)
            data = "".join(json.dumps(record) + "\n" for record in records).encode()
            resources = gettext_noop("A short list of English function words")
            yield DemoRun(team, name, "open", path.parent.name, resources, description, data)


def _summarize(text: str, weigh: Weigh) -> str:
    sentences = text.splitlines()
    weights = weigh([_content_words(sentence) for sentence in sentences])
    # Rounded, so that ties fall the same way on every machine.
    heaviest = sorted(range(len(sentences)), key=lambda at: -round(weights[at], 9))
    return "\n".join(sentences[at] for at in sorted(heaviest[:_SENTENCES]))


def _content_words(sentence: str) -> list[str]:
    words = re.findall(r"\w+", sentence.lower())
    return [word.removesuffix("s") for word in words if not _FUNCTION_WORD.fullmatch(word)]
