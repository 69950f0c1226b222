"""A kind whose runs tell the scorer what to do. With this folder on the path, it is installed.

A run is JSON: {"right": how many of 100 items, "act": what happens first, "gate": a path}.
What "on_arrival" names happens while it is checked, and a "silent" one has no defined score.
"""

import json
import os
import signal
import time
from pathlib import Path

import numpy as np

from scoring import Dataset, Kind, Metric

ITEMS = 100


class Trial(Kind):
    name = title = "trial"
    version = int(os.environ.get("TRIAL_VERSION", "1"))
    metrics = (Metric("score", "Score", "The share of right items, over the scorer's version."),)
    ranking_metric = "score"

    def clean(self, gold, input, training, options, warn):
        return Dataset(b"input", gold.data)

    def load_input(self, input, options):
        return input

    def load_gold(self, dataset):
        return dataset.gold

    def read_run(self, file, input, warn):
        run = json.loads(file.data)
        _act(run.get("on_arrival"), Path(run.get("gate", "")))
        return run

    def count(self, run, gold):
        _act(run.get("act"), Path(run.get("gate", "")))
        answered = np.full(ITEMS, not run.get("silent"))
        return np.column_stack([np.arange(ITEMS) < run["right"], answered])

    def measure(self, totals):
        return {"score": totals[:, 0] / totals[:, 1] / self.version}

    def perfect_run(self, gold):
        return {"right": ITEMS}


def _act(act, gate):
    if act == "crash":
        os.kill(os.getpid(), signal.SIGKILL)
    elif act == "raise":
        raise ZeroDivisionError("a word of the gold")
    elif act == "hang":
        time.sleep(600)
    elif act == "hoard":
        [bytearray(64 << 20) for _ in range(24)]
    elif act == "dawdle" and gate.exists():
        time.sleep(1)
    elif act == "wait":
        with gate.with_suffix(".arrivals").open("a") as arrivals:
            print(os.getpid(), file=arrivals)
        while gate.exists():
            time.sleep(0.02)
