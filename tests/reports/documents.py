"""Leaderboard documents of the example kind, which has a metric on which lower is better."""

from scoring import File, Scorer, leaderboard
from scoring.rubric import rubric_of
from tests.releases.plugin import LabelOptions, Labels

KIND = Labels()
RUBRIC = rubric_of(KIND)
SIZE = 200


def labels(wrong):
    """A run that is wrong on these items. The gold is 80 of "a", then 120 of "b"."""
    return ["ab"[(at >= 80) != (at in wrong)] for at in range(SIZE)]


def scorer():
    gold, training = File("gold.txt", KIND.join(labels(()))), File("train.txt", b"b\n")
    return Scorer(KIND, KIND.clean(gold, None, training, LabelOptions(), print))


def document(errors, metric="error_rate"):
    """Each named run is wrong on that many of the last items; the baseline, on the first 80."""
    made = scorer()
    runs = {name: made.score(labels(range(SIZE - n, SIZE))) for name, n in errors.items()}
    return leaderboard(made, runs, metric=metric)
