"""BLEU, chrF and chrF++ for one upload, against sacreBLEU with its references cached.

Both sides start from the file's bytes, compute all three metrics, and have never seen the run:
the tokenizers' caches are emptied before each try. Imports are not timed, on either side.
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu import BLEU, CHRF

import scoring
from scoring.kinds.translation.tokens import forget

RUNS = 2
TRIES = 2


def run(data: Path) -> None:
    print(f"CPU time per upload: the best of {TRIES} tries, averaged over {RUNS} systems")
    for pair in ("de-en", "en-zh"):
        folder = data / "wmt22" / pair
        golds, runs = sorted(folder.glob("*.ref.*")), sorted((folder / "runs").iterdir())[:RUNS]
        for count in (1, 2):
            _compare(pair, golds[:count], [scoring.File.read(path) for path in runs])
    print("\nGrowth, on de-en with two references")
    folder = data / "wmt22" / "de-en"
    for times in (1, 10):
        golds = [_repeated(path, times) for path in sorted(folder.glob("*.ref.*"))]
        _grow(golds, _repeated(min((folder / "runs").iterdir()), times))


def _lines(data: bytes) -> list[str]:
    return data.decode().removesuffix("\n").split("\n")


def _time(work: Callable[[], Any], before: Callable[[], None] = lambda: None) -> tuple[float, Any]:
    seconds = []
    for _ in range(TRIES):
        before()
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def _compare(pair: str, golds: list[Path], uploads: list[scoring.File]) -> None:
    scorer = scoring.prepare("translation", golds)
    references = [_lines(path.read_bytes()) for path in golds]
    bleu = BLEU(tokenize=scorer.dataset.options["tokenizer"], references=references)
    peers = [bleu, CHRF(references=references), CHRF(word_order=2, references=references)]

    def sacrebleu(upload: scoring.File) -> list[float]:
        lines = _lines(upload.data)
        return [peer.corpus_score(lines, None).score for peer in peers]

    ours = theirs = 0.0
    for upload in uploads:
        seconds, expected = _time(partial(sacrebleu, upload), partial(forget, bleu.tokenizer))
        theirs += seconds / len(uploads)
        seconds, result = _time(partial(scorer.score, upload), partial(forget, bleu.tokenizer))
        ours += seconds / len(uploads)
        scores = [result.metrics[name] for name in ("bleu", "chrf", "chrfpp")]
        np.testing.assert_allclose(scores, expected, rtol=0, atol=1e-9)
    print(
        f"  {pair}, nrefs {len(golds)}: sacreBLEU {theirs:.3f} s, Bakeoff {ours:.3f} s, "
        f"{theirs / ours:.1f}x, with the same scores"
    )


def _repeated(path: Path, times: int) -> scoring.File:
    """Each copy of a segment begins with a word of its own, so that no cache has seen it."""
    lines = _lines(path.read_bytes())
    text = "".join(f"copy{copy} {line}\n" for copy in range(times) for line in lines)
    return scoring.File(path.name, text.encode())


def _grow(golds: list[scoring.File], upload: scoring.File) -> None:
    preparing, scorer = _time(lambda: scoring.prepare("translation", golds))
    seconds, result = _time(lambda: scorer.score(upload))
    tracemalloc.start()
    scoring.prepare("translation", golds).score(upload)
    peak = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    print(
        f"  {len(result.statistics):>7,} segments: {preparing:.2f} s to prepare, "
        f"{seconds:.3f} s an upload, peak {peak:.0f} MiB"
    )
