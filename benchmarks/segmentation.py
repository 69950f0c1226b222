"""How fast a segmentation run is scored, beside two other scorers, and how that cost grows."""

from pathlib import Path

from seqeval.metrics import f1_score

from benchmarks._timing import GROWTH, best_times, print_growth
from scoring import File, Scorer, prepare


class SpanScorer:
    """The usual plain Python scorer: a set of spans per sentence, the gold's made beforehand."""

    def __init__(self, gold: bytes) -> None:
        self.gold = [self._spans(words) for words in _sentences(gold)]

    @staticmethod
    def _spans(words: list[str]) -> set[tuple[int, int]]:
        spans, start = set(), 0
        for word in words:
            end = start + len(word)
            spans.add((start, end))
            start = end
        return spans

    def f(self, run: bytes) -> float:
        correct = total = 0
        for gold, words in zip(self.gold, _sentences(run), strict=True):
            correct += len(gold & self._spans(words))
            total += len(gold) + len(words)
        return 2 * correct / total


class SeqevalScorer:
    """seqeval on B/I tags, the gold's made beforehand."""

    def __init__(self, gold: bytes) -> None:
        self.gold = self._tags(gold)

    @staticmethod
    def _tags(data: bytes) -> list[list[str]]:
        return [
            [tag for word in words for tag in ["B-W"] + ["I-W"] * (len(word) - 1)]
            for words in _sentences(data)
        ]

    def f(self, run: bytes) -> float:
        return f1_score(self.gold, self._tags(run))


def _sentences(data: bytes) -> list[list[str]]:
    return [words for line in data.decode("utf-8-sig").split("\n") if (words := line.split())]


def _read(data: Path, name: str, times: int = 1) -> File:
    return File(name, ((data / name).read_bytes() + b"\n") * times)


def _pku(data: Path, times: int = 1) -> tuple[Scorer, File]:
    scorer = prepare(
        "segmentation",
        _read(data, "icwb2/gold/pku_test_gold.utf8", times),
        input=_read(data, "icwb2/testing/pku_test.utf8", times),
        training=_read(data, "icwb2/gold/pku_training_words.utf8"),
    )
    return scorer, _read(data, "icwb2-runs/pku/jieba.utf8", times)


def _against_others(scorer: Scorer, file: File) -> None:
    spans, seqeval = SpanScorer(scorer.dataset.gold), SeqevalScorer(scorer.dataset.gold)
    known = file.choosing(encoding="utf-8")
    jobs = [
        lambda: scorer.score(known).metrics["f"],
        lambda: scorer.score(file).metrics["f"],
        lambda: spans.f(file.data),
        lambda: seqeval.f(file.data),
    ]
    scores = [job() or 0 for job in jobs]
    if max(scores) - min(scores) > 1e-12:
        raise SystemExit(f"The scorers disagree: {scores}")
    ours, detecting, plain = best_times(40, *jobs[:3])
    [library] = best_times(5, jobs[3])
    print(f"Segmentation: jieba on PKU, from bytes against prepared gold, F {scores[0]:.4f} by all")
    print(f"  Bakeoff       {ours * 1000:8.1f} ms, or {detecting * 1000:.1f} to detect UTF-8 too")
    for name, seconds, target in (("set of spans", plain, 5), ("seqeval", library, 50)):
        ratios = f"{seconds / ours:6.1f}x, or {seconds / detecting:.1f}x"
        print(f"  {name:13} {seconds * 1000:8.1f} ms  {ratios} (target {target}x)")


def run(data: Path) -> None:
    """Print the figures. `data` is the folder that holds icwb2/ and icwb2-runs/."""
    scorer, file = _pku(data)
    _against_others(scorer, file)
    large_scorer, large_file = _pku(data, GROWTH)
    print_growth(lambda: scorer.score(file), lambda: large_scorer.score(large_file))
