"""Small systems for the campaign. Each team labels reviews in one way, and tags names in one."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from bakeoff.demo.run import DemoRun
from scoring.language import gettext_noop

#: Reviews with their labels, or tokens with their tags.
Training = Sequence[Sequence[str]]

_NEGATIONS = {"not", "never", "nothing", "nobody"}
_CUES = {"in": "place", "to": "place", "from": "place", "near": "place", "at": "venue"}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def _evidence(training: Training, review: str) -> float:
    """The log odds that the review is positive, by naive Bayes."""
    good, bad = (
        Counter(word for text, label in training if label == wanted for word in _words(text))
        for wanted in ("positive", "negative")
    )
    known = [word for word in _words(review) if word in good or word in bad]
    return round(sum(math.log((good[word] + 0.5) / (bad[word] + 0.5)) for word in known), 9)


def _by_words(training: Training, review: str) -> bool:
    return _evidence(training, review) > 0


def _with_negation(training: Training, review: str) -> bool:
    rest = [word for word in _words(review) if word not in _NEGATIONS]
    return (_evidence(training, " ".join(rest)) > 0) == (len(rest) == len(_words(review)))


def _by_length(training: Training, review: str) -> bool:
    return len(review) * len(training) > sum(len(text) for text, _label in training)


def _capitals(training: Training, tokens: Sequence[str], *, remembers: bool) -> list[str]:
    known = {token: tag for token, tag in training if tag != "O"} if remembers else {}
    tags: list[str] = []
    for at, token in enumerate(tokens):
        if token in known:
            tags.append(known[token])
        elif not (at and token[0].isupper()):
            tags.append("O")
        elif tags[-1] != "O":
            tags.append(f"I-{tags[-1][2:]}")
        else:
            tags.append(f"B-{_CUES.get(tokens[at - 1].lower(), 'venue')}")
    return [
        tag if at and tags[at - 1][2:] == tag[2:] else tag.replace("I-", "B-")
        for at, tag in enumerate(tags)
    ]


def _title_case(training: Training, tokens: Sequence[str]) -> list[str]:
    return ["B-place" if token[0].isupper() else "O" for token in tokens]


_SYSTEMS: list[tuple[str, str, Callable[..., bool], Callable[..., list[str]]]] = [
    (
        "Word Counts",
        gettext_noop(
            "Naive Bayes for reviews. A name is a run of capitals, typed by the word before it."
        ),
        _by_words,
        partial(_capitals, remembers=False),
    ),
    (
        "Rules on Top",
        gettext_noop(
            "Naive Bayes, turned round by a negation. "
            "Names come from capitals and the training data."
        ),
        _with_negation,
        partial(_capitals, remembers=True),
    ),
    (
        "Surface Only",
        gettext_noop("A long review is positive, and a capital is a place."),
        _by_length,
        _title_case,
    ),
]


def runs(folder: Path) -> Iterator[DemoRun]:
    """Every system's run on every board of the task in `folder`."""
    for team, description, is_positive, tag in _SYSTEMS:
        outputs = {}
        for corpus in ("restaurants", "hotels"):
            training = _rows(folder / corpus / "training.tsv")[1:]
            verdicts = (
                is_positive(training, text) for (text,) in _rows(folder / corpus / "input.txt")
            )
            outputs[corpus] = "".join("positive\n" if each else "negative\n" for each in verdicts)
        training = _rows(folder / "travel/training.conll")
        blocks = (folder / "travel/input.conll").read_text(encoding="utf-8").strip().split("\n\n")
        sentences = (zip(each, tag(training, each), strict=True) for each in map(str.split, blocks))
        outputs["travel"] = "\n\n".join("\n".join(map("\t".join, each)) for each in sentences)
        for corpus, text in outputs.items():
            name = team.lower().replace(" ", "-")
            resources = gettext_noop("A few rules")
            yield DemoRun(team, name, "open", corpus, resources, description, text.encode())


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]
