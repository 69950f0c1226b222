"""Small word segmenters. Each learns from segmented sentences and returns a `Segmenter`."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

from bakeoff.demo.run import DemoRun
from scoring.language import gettext_noop

Sentences = Sequence[Sequence[str]]
Segmenter = Callable[[str], list[str]]

_LONGEST_WORD = 5


def backward_matching(training: Sentences) -> Segmenter:
    known = _word_counts(training)

    def segment(text: str) -> list[str]:
        words: list[str] = []
        while text:
            endings = (text[-size:] for size in range(_LONGEST_WORD, 1, -1))
            words.append(next((word for word in endings if word in known), text[-1]))
            text = text.removesuffix(words[-1])
        return words[::-1]

    return segment


def fewest_words(training: Sentences) -> Segmenter:
    known = _word_counts(training)
    return _cheapest_path(lambda word: 1 if word in known or len(word) == 1 else math.inf)


def unigram(training: Sentences) -> Segmenter:
    counts = _word_counts(training)
    rare = math.log(counts.total())
    return _cheapest_path(
        lambda word: rare - math.log(counts[word]) if word in counts else rare * (len(word) + 0.2)
    )


def mutual_information(training: Sentences) -> Segmenter:
    texts = ["".join(words) for words in training]
    singles = Counter("".join(texts))
    pairs = Counter(pair for text in texts for pair in pairwise(text))
    total = singles.total()

    def apart(left: str, right: str) -> bool:
        return pairs[left, right] * total <= 60 * singles[left] * singles[right]

    return lambda text: _cut(text, [apart(*pair) for pair in pairwise(text)])


def hidden_markov(training: Sentences) -> Segmenter:
    moves: defaultdict[str, Counter[str]] = defaultdict(Counter)
    emits: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words in training:
        tags = "".join("S" if len(word) == 1 else f"B{'M' * (len(word) - 2)}E" for word in words)
        for before, tag, character in zip("S" + tags, tags, "".join(words), strict=False):
            moves[before][tag] += 1
            emits[tag][character] += 1
    alphabet = len(set().union(*emits.values()))
    totals = {tag: counts.total() + 0.2 * alphabet for tag, counts in emits.items()}

    def segment(text: str) -> list[str]:
        paths = {"S": (0.0, "")}
        for character in text:
            steps: defaultdict[str, list[tuple[float, str]]] = defaultdict(list)
            for before, (score, path) in paths.items():
                for tag, count in moves[before].items():
                    emitted = (emits[tag][character] + 0.2) / totals[tag]
                    chance = emitted * count / moves[before].total()
                    steps[tag].append((score + math.log(chance), path + tag))
            paths = {tag: max(options) for tag, options in steps.items()}
        _, path = max(best for tag, best in paths.items() if tag in "ES")
        return _cut(text, [tag in "ES" for tag in path[:-1]])

    return segment


def perceptron(training: Sentences) -> Segmenter:
    examples = []
    for words in training:
        text, ends = "".join(words), set(accumulate(map(len, words)))
        examples += [
            (_features(text, gap), 1 if gap in ends else -1) for gap in range(1, len(text))
        ]
    weights: Counter[str] = Counter()
    averaged: Counter[str] = Counter()
    steps = examples * 5
    for step, (features, sign) in enumerate(steps):
        if sign * sum(weights[feature] for feature in features) <= 0:
            for feature in features:
                weights[feature] += sign
                averaged[feature] += sign * (len(steps) - step)

    def splits(text: str, gap: int) -> bool:
        return sum(averaged[feature] for feature in _features(text, gap)) > 0

    return lambda text: _cut(text, [splits(text, gap) for gap in range(1, len(text))])


def hybrid(training: Sentences) -> Segmenter:
    match, guess = fewest_words(training), hidden_markov(training)
    known = _word_counts(training)

    def segment(text: str) -> list[str]:
        words: list[str] = []
        loose = ""
        for word in [*match(text), ""]:
            if len(word) == 1 and known[word] < 3:
                loose += word
            else:
                words += [*(guess(loose) if loose else ()), word]
                loose = ""
        return words[:-1]

    return segment


def _word_counts(training: Sentences) -> Counter[str]:
    return Counter(word for words in training for word in words)


def _features(text: str, gap: int) -> list[str]:
    a, b, c, d = ["^", *text, "$"][gap - 1 : gap + 3]
    return ["bias", f"a{a}", f"b{b}", f"c{c}", f"d{d}", f"ab{a}{b}", f"bc{b}{c}", f"cd{c}{d}"]


def _cut(text: str, splits: Sequence[bool]) -> list[str]:
    """The words of a text, given for each gap between characters whether it ends a word."""
    ends = [0, *(gap for gap, split in enumerate(splits, 1) if split), len(text)]
    return [text[start:end] for start, end in pairwise(ends)]


def _cheapest_path(cost: Callable[[str], float]) -> Segmenter:
    def segment(text: str) -> list[str]:
        best: list[tuple[float, list[str]]] = [(0, [])]
        for end in range(1, len(text) + 1):
            starts = range(max(0, end - _LONGEST_WORD), end)
            total, start = min((best[at][0] + cost(text[at:end]), at) for at in starts)
            best.append((total, [*best[start][1], text[start:end]]))
        return best[-1][1]

    return segment


#: The others look at characters alone.
_WITH_WORD_LIST = (backward_matching, fewest_words, unigram, hybrid)
_SYSTEMS = [
    (
        "Longest Match",
        "backward-matching",
        backward_matching,
        gettext_noop("Takes the longest known word, working from the end of the sentence."),
    ),
    (
        "Shortest Path",
        "fewest-words",
        fewest_words,
        gettext_noop(
            "Covers the sentence with as few known words and single characters as it can."
        ),
    ),
    (
        "Shortest Path",
        "unigram",
        unigram,
        gettext_noop(
            "Finds the likeliest words by their frequency, with a penalty by length for new ones."
        ),
    ),
    (
        "Mutual Information",
        "mutual-information",
        mutual_information,
        gettext_noop(
            "Ignores the training file's spaces, and joins characters that often occur together."
        ),
    ),
    (
        "Hidden Markov",
        "character-hmm",
        hidden_markov,
        gettext_noop(
            "Tags each character as a word's beginning, middle or end, or as a single, by Viterbi."
        ),
    ),
    (
        "Perceptron",
        "averaged-perceptron",
        perceptron,
        gettext_noop(
            "Decides each gap from the characters around it, with an averaged perceptron."
        ),
    ),
    (
        "Hybrid",
        "lexicon-and-hmm",
        hybrid,
        gettext_noop(
            "Matches known words, then lets a hidden Markov model regroup the characters left over."
        ),
    ),
]


def runs(folder: Path) -> Iterator[DemoRun]:
    """Every system's run on every board of the task in `folder`."""
    training = {path.parent.name: _read(path) for path in sorted(folder.glob("*/training.txt"))}
    everything = [words for sentences in training.values() for words in sentences]
    for team, name, learn, description in _SYSTEMS:
        learnt_from_all = learn(everything)
        answers = {"word-list": "yes" if learn in _WITH_WORD_LIST else "no"}
        for corpus, own in training.items():
            # The public input is the gold without its spaces.
            texts = ["".join(words) for words in _read(folder / corpus / "gold.txt")]
            for track, segment, resources in (
                ("closed", learn(own), ""),
                ("open", learnt_from_all, gettext_noop("The training files of both corpora")),
            ):
                data = "".join(" ".join(segment(text)) + "\n" for text in texts).encode()
                yield DemoRun(team, name, track, corpus, resources, description, data, answers)


def _read(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines()]
