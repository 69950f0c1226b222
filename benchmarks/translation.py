"""BLEU, chrF and chrF++ for one upload, against sacreBLEU with its references cached.

Both sides start from the file's bytes, compute all three metrics, and have never seen the run:
the tokenizers' caches are emptied after each try. Imports are not timed, on either side.
"""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sacrebleu import BLEU, CHRF

import scoring
from benchmarks._timing import best_times, peak_memory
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


def _compare(pair: str, golds: list[Path], uploads: list[scoring.File]) -> None:
    scorer = scoring.prepare("translation", golds)
    references = [_lines(path.read_bytes()) for path in golds]
    bleu = BLEU(tokenize=scorer.dataset.options["tokenizer"], references=references)
    peers = [bleu, CHRF(references=references), CHRF(word_order=2, references=references)]

    def sacrebleu(upload: scoring.File) -> list[float]:
        lines = _lines(upload.data)
        scores = [peer.corpus_score(lines, None).score for peer in peers]
        forget(bleu.tokenizer)
        return scores

    def bakeoff(upload: scoring.File) -> list[Any]:
        metrics = scorer.score(upload).metrics
        return [metrics[name] for name in ("bleu", "chrf", "chrfpp")]

    times = []
    for upload in uploads:
        np.testing.assert_allclose(bakeoff(upload), sacrebleu(upload), rtol=0, atol=1e-9)
        times.append(best_times(TRIES, partial(bakeoff, upload), partial(sacrebleu, upload)))
    ours, theirs = np.mean(times, axis=0)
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
    prepare = partial(scoring.prepare, "translation", golds)
    score = partial(prepare().score, upload)
    preparing, seconds = best_times(TRIES, prepare, score)
    peak = peak_memory(lambda: prepare().score(upload)) / 2**20
    print(
        f"  {len(_lines(upload.data)):>7,} segments: {preparing:.2f} s to prepare, "
        f"{seconds:.3f} s an upload, peak {peak:.0f} MiB"
    )
