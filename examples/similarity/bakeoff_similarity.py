"""A kind of task in which each pair of sentences gets a number for how alike they are."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from scoring import Dataset, File, InputError, Kind, Metric, Options, read_lines

Array = NDArray[Any]
Warn = Callable[[str], None]


class Scale(Options):
    lowest: float = Field(0, description="The rating of unrelated sentences.")
    highest: float = Field(5, description="The rating of sentences that mean the same.")


class Input(NamedTuple):
    size: int
    scale: Scale


class Gold(NamedTuple):
    ratings: Array
    training_mean: bytes


class Similarity(Kind[Input, Gold, Array]):
    name = "similarity"
    title = "Sentence similarity"
    options = Scale
    metrics = (
        Metric("pearson", "Pearson r", "The correlation with the gold's ratings."),
        Metric("rmse", "RMSE", "The root of the mean squared error.", higher_is_better=False),
    )
    ranking_metric = "pearson"
    run_format = "Plain text with one number a line, in the order of the input."
    methods = {"baseline": "The baseline gives every pair the mean rating of the training data."}

    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        ratings = read_ratings(gold, options, warn)
        pairs = lines(input, warn) if input else [f"Pair {n + 1}" for n in range(len(ratings))]
        check_size(gold, ratings, len(pairs))
        mean = [read_ratings(training, options, warn).mean()] if training else []
        return Dataset(self.join(pairs), written(ratings), written(mean), options.model_dump())

    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Input:
        return Input(input.count(b"\n"), Scale(**options))

    def read_run(self, file: File, input: Input, warn: Warn) -> Array:
        ratings = read_ratings(file, input.scale, warn)
        check_size(file, ratings, input.size)
        return ratings

    def load_gold(self, dataset: Dataset) -> Gold:
        return Gold(np.array(dataset.gold.split(), float), dataset.training)

    def count(self, run: Array, gold: Gold) -> Array:
        x, y = run, gold.ratings
        return np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y, (x - y) ** 2])

    def measure(self, totals: Array) -> dict[str, Array]:
        x, y, xx, yy, xy, error = totals[:, 1:].T / totals[:, 0]
        var_x, var_y = xx - x * x, yy - y * y
        # Ratings that are all the same have no correlation, whatever rounding leaves over.
        varies = (var_x > 1e-9 * xx) & (var_y > 1e-9 * yy)
        pearson = np.where(varies, (xy - x * y) / np.sqrt(var_x * var_y), np.nan)
        return {"pearson": pearson, "rmse": np.sqrt(error)}

    def perfect_run(self, gold: Gold) -> Array:
        return gold.ratings

    def roles(self, dataset: Dataset) -> Sequence[str]:
        return ["baseline"] if dataset.training else []

    def reference_run(self, role: str, gold: Gold) -> File:
        return File("mean.txt", gold.training_mean * len(gold.ratings))

    def preview_run(self, run: Array, input: Input, count: int) -> list[dict[str, str]]:
        return [{"Rating": f"{rating:g}"} for rating in run[:count]]


def lines(file: File, warn: Warn) -> list[str]:
    """The lines, but for blank ones at the end."""
    return "\n".join(read_lines(file, warn)).rstrip().split("\n")


def read_ratings(file: File, scale: Scale, warn: Warn) -> Array:
    """One number a line, each on the scale."""
    ratings = []
    for number, line in enumerate(lines(file, warn), 1):
        try:
            rating = float(line)
        except ValueError:
            rating = math.nan
        if not scale.lowest <= rating <= scale.highest:
            raise InputError(
                f"Line {number} of {file.name} is “{line[:40]}”. "
                f"Give one number from {scale.lowest:g} to {scale.highest:g}."
            )
        ratings.append(rating)
    return np.array(ratings)


def check_size(file: File, ratings: Array, size: int) -> None:
    if len(ratings) != size:
        raise InputError(
            f"{file.name} has {len(ratings)} ratings for {size} pairs. Give one for each pair."
        )


def written(ratings: Sequence[float] | Array) -> bytes:
    return "".join(f"{float(rating)}\n" for rating in ratings).encode()
