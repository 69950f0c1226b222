"""ROUGE-1, 2, L and Lsum with stemming, against rouge-score and rouge-score-rs.

The pairs are REALSumm's, repeated up to the size of the CNN/Daily Mail test set. Each pair
respells its rarer words in a way of its own, so that no text recurs and there are tens of
thousands of words to stem. Imports are not timed, on any side.
"""

import json
import random
import re
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import cycle, islice, product
from pathlib import Path
from typing import Any

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from rouge_score_rs.rouge_scorer import RougeScorer as RustScorer

import scoring
from scoring.kinds.summarization import stemming
from scoring.kinds.summarization.rouge import VARIANTS

PAIRS = 11_490
LONG_PAIRS = 300
LONG_WORDS = 500
#: All but this many of the commonest words get one of the prefixes.
COMMON_WORDS = 1000
PREFIXES = "bcdfghjklmnpqrt"
WORD = re.compile(r"[A-Za-z]+")


@dataclass(frozen=True)
class Corpus:
    sources: list[str]
    references: list[str]
    summaries: list[str]
    #: Another system's summaries of the same documents.
    rivals: list[str]


@dataclass(frozen=True)
class Timing:
    wall: float
    processor: float
    result: Any


def run(data: Path) -> None:
    pairs = _pairs(data / "realsumm")
    news = _corpus(islice(pairs, PAIRS))
    print(f"{PAIRS:,} news pairs")
    _compare(news)
    long = _corpus(_lengthen(pairs) for _ in range(LONG_PAIRS))
    print(f"\n{LONG_PAIRS} pairs with summaries of {LONG_WORDS} words")
    _compare(long)
    print("\nGrowth, from cold")
    _grow(news, _corpus(islice(pairs, 10 * PAIRS)))
    scorer = scoring.prepare("summarization", news.references, input=news.sources)
    timing = _time(scorer.reference_runs, 1)
    print(f"\nBaseline and topline for {PAIRS:,} articles: {timing.processor:.1f} s")


def _load(path: Path) -> dict[str, str]:
    return {each["id"]: each["text"] for each in map(json.loads, path.read_bytes().splitlines())}


def _pairs(folder: Path) -> Iterator[tuple[str, ...]]:
    """A `Corpus`, a document at a time and without end. Sources are never respelled."""
    sources, references = _load(folder / "sources.jsonl"), _load(folder / "references.jsonl")
    counts = Counter(WORD.findall(" ".join(sources.values()).lower()))
    common = {word for word, _ in counts.most_common(COMMON_WORDS)}
    runs = [_load(path) for path in sorted((folder / "runs").iterdir())]
    choose = random.Random(0).choice
    for system, id in cycle(product(range(len(runs)), references)):
        texts = references[id], runs[system][id], runs[system - 1][id]
        words = dict.fromkeys(WORD.findall(" ".join(texts).lower()))
        prefixes = {word: "" if word in common else choose(PREFIXES) for word in words}
        yield sources[id], *(_respell(text, prefixes) for text in texts)


def _respell(text: str, prefixes: dict[str, str]) -> str:
    return WORD.sub(lambda word: prefixes[word[0].lower()] + word[0], text)


def _lengthen(pairs: Iterator[tuple[str, ...]]) -> tuple[str, ...]:
    parts: list[tuple[str, ...]] = []
    while sum(len(WORD.findall(part[2])) for part in parts) < LONG_WORDS:
        parts.append(next(pairs))
    return tuple("\n".join(texts) for texts in zip(*parts, strict=True))


def _corpus(pairs: Iterator[tuple[str, ...]]) -> Corpus:
    return Corpus(*map(list, zip(*pairs, strict=True)))


def _file(texts: list[str]) -> scoring.File:
    lines = (json.dumps({"id": id, "text": text}) + "\n" for id, text in enumerate(texts))
    return scoring.File("texts.jsonl", "".join(lines).encode())


def _prepare(gold: scoring.File) -> scoring.Scorer:
    """From cold: no stem is remembered from an earlier call."""
    stemming.porter.cache_clear()
    return scoring.prepare("summarization", gold, options={"stem": True})


def _time(work: Callable[..., Any], repeats: int, *setup: Callable[[], Any]) -> Timing:
    """The best of several tries. What each `setup` returns is passed to `work`, untimed."""
    walls, processors = [], []
    for _ in range(repeats):
        arguments = [each() for each in setup]
        wall, processor = time.perf_counter(), time.process_time()
        result = work(*arguments)
        walls.append(time.perf_counter() - wall)
        processors.append(time.process_time() - processor)
    return Timing(min(walls), min(processors), result)


def _compare(corpus: Corpus) -> None:
    references, summaries = corpus.references, corpus.summaries
    gold, upload = _file(references), _file(summaries)
    known, used = (set(WORD.findall(" ".join(each).lower())) for each in (references, summaries))
    print(
        f"  {len(set(summaries)):,} distinct summaries; {len(known):,} distinct words in the "
        f"references and {len(used - known):,} more in the summaries"
    )
    python, rust = (kind(list(VARIANTS), use_stemmer=True) for kind in (RougeScorer, RustScorer))
    peers = {
        "rouge-score": _time(lambda: list(map(python.score, references, summaries)), 1),
        "rouge-score-rs, all cores": _time(lambda: rust.score_batch(references, summaries), 7),
    }

    def used_once() -> scoring.Scorer:
        scorer = _prepare(gold)
        scorer.score(_file(corpus.rivals))
        return scorer

    def score(scorer: scoring.Scorer) -> scoring.Result:
        return scorer.score(upload)

    ours = {
        "from cold": _time(lambda: _prepare(gold).score(upload), 5),
        "prepared, first upload": _time(score, 5, lambda: _prepare(gold)),
        "prepared, after another run": _time(score, 5, used_once),
    }
    for name, peer in peers.items():
        values = [[value for key in VARIANTS for value in each[key]] for each in peer.result]
        for timing in ours.values():
            np.testing.assert_array_equal(timing.result.statistics[:, :-1], values, err_msg=name)
    print("  Every document has the same scores in all three.")
    print(f"  {'':28}{'wall':>9}{'CPU':>9}   speed by wall (CPU) against each peer")
    for name, timing in (peers | ours).items():
        ratios = [
            f"{peer.wall / timing.wall:7.2f}x ({peer.processor / timing.processor:.2f}x)"
            for peer in peers.values()
            if name in ours
        ]
        print(f"  {name:28}{timing.wall:7.3f} s{timing.processor:7.3f} s", *ratios)


def _grow(*corpora: Corpus) -> None:
    for corpus in corpora:
        gold, upload = _file(corpus.references), _file(corpus.summaries)

        def work(gold: scoring.File = gold, upload: scoring.File = upload) -> None:
            _prepare(gold).score(upload)

        seconds = _time(work, 2).processor
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        print(f"  {len(corpus.summaries):>7,} pairs: {seconds:.2f} s of CPU, peak {peak:.0f} MiB")
