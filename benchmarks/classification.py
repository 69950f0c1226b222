"""The six classification metrics for one upload, against scikit-learn.

Both sides start from the upload's bytes, with the gold prepared. scikit-learn gets integer labels,
its fastest form, and makes one call for each kind of mean. Times are CPU time, the best of several.
"""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support

import scoring
from benchmarks._timing import best_times, peak_memory

ITEMS = 10_000
CLASSES = 1000
TRIES = 15


def run(data: Path) -> None:
    gold = np.loadtxt(data / "emoji-es/es_test.labels", int)
    upload = (data / "emoji-es/runs/team01.txt").read_bytes()
    print(f"  {'':44}{'Bakeoff':>10}{'scikit-learn':>14}")
    _compare("emoji-es: 10,000 items, 19 classes", gold.tolist(), gold, upload, _numbers)
    rows = (b"%d,%s\n" % each for each in enumerate(upload.split(), 1))
    table = b"id,label\n" + b"".join(reversed([*rows]))
    _compare("the same, as CSV paired by id", gold.tolist(), gold, table, _by_id)
    for items in (ITEMS, 10 * ITEMS):
        gold, upload = _single(items)
        _compare(f"{items:,} items, {CLASSES:,} classes", gold.tolist(), gold, upload, _numbers)
    sets, upload = _several(ITEMS)
    name = f"{ITEMS:,} items, 3 of {CLASSES:,} classes each"
    _compare(name, sets, _indicators(_lines(sets)), upload, _indicators, multilabel=True)
    print(f"\nGrowth of one upload, with {CLASSES:,} classes")
    for items in (ITEMS, 10 * ITEMS):
        _grow(*_single(items))


def _single(items: int) -> tuple[Any, bytes]:
    draw = np.random.default_rng(0)
    gold, noise = draw.integers(CLASSES, size=(2, items))
    return gold, _lines(np.where(draw.random(items) < 0.6, gold, noise)[:, None].tolist())


def _several(items: int) -> tuple[list[list[int]], bytes]:
    draw = np.random.default_rng(0)
    gold, noise = draw.integers(CLASSES, size=(2, items, 3))
    return gold.tolist(), _lines(np.where(draw.random(gold.shape) < 0.7, gold, noise).tolist())


def _lines(rows: list[list[int]]) -> bytes:
    return "".join(",".join(map(str, sorted(set(row)))) + "\n" for row in rows).encode()


def _numbers(upload: bytes) -> Any:
    return np.array(upload.split(), int)


def _by_id(upload: bytes) -> Any:
    rows = {row["id"]: row["label"] for row in csv.DictReader(upload.decode().splitlines())}
    return np.array([rows[str(at + 1)] for at in range(len(rows))], int)


def _indicators(upload: bytes) -> Any:
    rows = [line.split(b",") for line in upload.splitlines()]
    codes = [int(label) for row in rows for label in row]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_array((np.ones(len(codes), int), codes, starts), (len(rows), CLASSES))


def _peer(gold: Any, labels: Any, read: Callable[[bytes], Any], upload: bytes) -> dict[str, float]:
    run, shared = read(upload), {"labels": labels, "zero_division": 0}
    macro = precision_recall_fscore_support(gold, run, average="macro", **shared)
    return dict(zip(("macro_precision", "macro_recall", "macro_f"), macro, strict=False)) | {
        "accuracy": accuracy_score(gold, run),
        "micro_f": f1_score(gold, run, average="micro", **shared),
        "weighted_f": f1_score(gold, run, average="weighted", **shared),
    }


def _compare(
    name: str,
    gold: list[Any],
    prepared: Any,
    upload: bytes,
    read: Callable[[bytes], Any],
    multilabel: bool = False,
) -> None:
    options = {"multilabel": multilabel, "classes": np.arange(np.max(gold) + 1).tolist()}
    scorer = scoring.prepare("classification", gold, options=options)
    ours = partial(scorer.score, scoring.File("run.txt", upload))
    theirs = partial(_peer, prepared, np.unique(gold), read, upload)
    metrics = ours().metrics
    for metric, value in theirs().items():
        np.testing.assert_allclose(metrics[metric], value, atol=1e-12, err_msg=metric)
    own, peer = best_times(TRIES, ours, theirs)
    print(f"  {name:44}{1000 * own:7.1f} ms{1000 * peer:11.1f} ms{peer / own:7.1f}x")


def _grow(gold: Any, upload: bytes) -> None:
    scorer = scoring.prepare("classification", gold.tolist())
    work = partial(scorer.score, scoring.File("run.txt", upload))
    [seconds], peak = best_times(TRIES, work), peak_memory(work) / 2**20
    print(f"  {len(gold):>7,} items: {1000 * seconds:.1f} ms of CPU, peak {peak:.1f} MiB")
