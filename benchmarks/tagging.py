"""How fast a tagging run is scored, beside seqeval, and how that cost grows."""

from pathlib import Path

from seqeval.metrics import accuracy_score, classification_report, f1_score

from benchmarks._timing import GROWTH, best_times, print_growth
from scoring import File, Scorer, prepare

_TARGET = 20


class SeqevalScorer:
    """seqeval on a file's last column, the gold's tags read beforehand."""

    def __init__(self, gold: bytes) -> None:
        self.gold = self._tags(gold)

    @staticmethod
    def _tags(data: bytes) -> list[list[str]]:
        blocks = data.decode().replace("\r", "").strip().split("\n\n")
        return [[line.split()[-1] for line in block.split("\n")] for block in blocks]

    def f(self, run: bytes) -> float:
        return f1_score(self.gold, self._tags(run))

    def report(self, run: bytes) -> float:
        """All that a board shows: precision, recall, F, macro F and token accuracy."""
        tags = self._tags(run)
        accuracy_score(self.gold, tags)
        scores = classification_report(self.gold, tags, output_dict=True, zero_division=0)
        return scores["micro avg"]["f1-score"]


def _read(data: Path, name: str, times: int = 1) -> File:
    text = (data / "wnut17" / name).read_bytes().rstrip()
    return File(name, (b"\r\n\r\n" if b"\r" in text else b"\n\n").join([text] * times))


def _wnut(data: Path, times: int = 1) -> Scorer:
    gold = _read(data, "emerging.test.annotated", times)
    return prepare("tagging", gold, training=_read(data, "wnut17train.conll"))


def _against_seqeval(scorer: Scorer, seqeval: SeqevalScorer, file: File) -> None:
    known = file.choosing(encoding="utf-8")
    jobs = [
        lambda: scorer.score(known).metrics["f"],
        lambda: scorer.score(file).metrics["f"],
        lambda: seqeval.f(file.data),
        lambda: seqeval.report(file.data),
    ]
    scores = [job() or 0 for job in jobs]
    if max(scores) - min(scores) > 1e-12:
        raise SystemExit(f"The scorers disagree: {scores}")
    ours, detecting = best_times(40, *jobs[:2])
    print(f"Tagging: W-NUT {file.name}, from bytes against prepared gold, F {scores[0]:.4f} by all")
    print(
        f"  Bakeoff          {ours * 1000:8.1f} ms, or {detecting * 1000:.1f} to detect UTF-8 too"
    )
    names = ("seqeval, F alone", "seqeval, report")
    for name, seconds in zip(names, best_times(5, *jobs[2:]), strict=True):
        ratios = f"{seconds / ours:6.1f}x, or {seconds / detecting:.1f}x"
        print(f"  {name:16} {seconds * 1000:8.1f} ms  {ratios} (target {_TARGET}x)")


def run(data: Path) -> None:
    """Print the figures. `data` is the folder that holds wnut17/."""
    scorer, seqeval = _wnut(data), SeqevalScorer(_read(data, "emerging.test.annotated").data)
    # The winner, and the run that alters tokens.
    for name in ("runs/uh_ritual", "runs/mic-cis.txt"):
        _against_seqeval(scorer, seqeval, _read(data, name))
    file, large_file = _read(data, "runs/uh_ritual"), _read(data, "runs/uh_ritual", GROWTH)
    large_scorer = _wnut(data, GROWTH)
    print_growth(lambda: scorer.score(file), lambda: large_scorer.score(large_file))
