"""What a kind of task implements. The platform knows kinds through this module alone."""

import hashlib
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from scoring.analysis import Examples, View
from scoring.errors import FaultyKind, InputError
from scoring.files import File, single
from scoring.language import gettext as _
from scoring.language import gettext_noop

Array = NDArray[Any]
Warn = Callable[[str], None]
Metrics = dict[str, float | int | None]

Input = TypeVar("Input")
Gold = TypeVar("Gold")
Run = TypeVar("Run")


@dataclass(frozen=True)
class Metric:
    """A column of the leaderboard."""

    name: str
    label: str
    description: str
    higher_is_better: bool = True
    #: A task may be ranked by it, so its bootstrap replicates are kept.
    ranks: bool = True
    #: Shown at first sight; the other columns are one click away.
    headline: bool = True
    #: A whole number, not a score.
    count: bool = False
    digits: int = 3
    #: What the gold scores against itself, if that is not 1, or 0 where lower is better.
    perfect: float | None = None


class Options(BaseModel):
    """The base of a kind's options: one field each, with a default and a description."""

    model_config = ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Dataset:
    """A test set in the kind's own clean form. Equal datasets give equal scores.

    `input` is public and is all that validation sees; `gold` and `training` serve the scorer.
    """

    input: bytes
    gold: bytes
    training: bytes = b""
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def digest(self) -> str:
        parts = (hashlib.sha256(part).digest() for part in (self.input, self.gold, self.training))
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


class Kind(ABC, Generic[Input, Gold, Run]):
    """A way to read, score and explain runs. Register a subclass under `bakeoff.kinds`.

    Files arrive unpacked. Bad ones raise `InputError`; doubts go to `warn`.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    #: Raise it when, and only when, scores would change. Open boards are then rescored.
    version: ClassVar[int] = 1
    metrics: Sequence[Metric]
    ranking_metric: str
    #: The significance methods on offer, the default first. `("none",)` offers no test.
    significance: Sequence[str] = ("bootstrap",)
    #: For the binomial method: each proportion, with the metric that holds its half-width.
    margins: ClassVar[Mapping[str, str]] = {}
    #: Pairs of metrics (x, y) worth a scatter plot.
    plots: Sequence[tuple[str, str]] = ()
    #: Metrics besides the ranking one whose best value per track belongs in the results paper.
    highlights: Sequence[str] = ()
    options: ClassVar[type[Options]] = Options
    #: A few sentences that tell participants what to upload.
    run_format: str = ""
    #: A sentence each on how the metrics, the "baseline" and the "topline" are made.
    methods: Mapping[str, str] = {}
    #: By metric's label, the signature that another tool gives its equal scores, for papers.
    signatures: Mapping[str, str] = {}
    #: The file name ending of a clean input.
    suffix: ClassVar[str] = ".txt"
    #: Private. An organizer's program scores its runs whole, in place of `count` and `measure`.
    runs_program: ClassVar[bool] = False

    @abstractmethod
    def clean(
        self, gold: File, input: File | None, training: File | None, options: Any, warn: Warn
    ) -> Dataset:
        """Read an organizer's files and resolve the options. With no input, derive it."""

    @abstractmethod
    def load_input(self, input: bytes, options: Mapping[str, Any]) -> Input:
        """Prepare `Dataset.input` for `read_run`."""

    @abstractmethod
    def load_gold(self, dataset: Dataset) -> Gold:
        """Do once all the work that scoring can share between runs."""

    @abstractmethod
    def read_run(self, file: File, input: Input, warn: Warn) -> Run:
        """Validate a run against the public input. Messages are shown in blind phases."""

    @abstractmethod
    def count(self, run: Run, gold: Gold) -> Array:
        """Per-item statistics: one row of numbers for each sentence or document.

        Where most are 0, they may be a `scipy.sparse.csr_array`.
        """

    @abstractmethod
    def measure(self, totals: Array) -> Mapping[str, Array]:
        """Every metric from column sums of shape (samples, columns). NaN means undefined."""

    @abstractmethod
    def perfect_run(self, gold: Gold) -> Run:
        """The gold as a run, to check new data with."""

    def configured(self, options: Mapping[str, Any]) -> "Kind[Input, Gold, Run]":
        """The kind under these options: itself, or a copy whose metrics or wording follow them.

        They are a `Dataset`'s resolved options or, before there is data, those that were given.
        """
        return self

    def open(self, file: File) -> File:
        """Private. A file as it was sent, in the form that `clean` and `read_run` take."""
        return single(file)

    def signed(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """The resolved options as a signature names them."""
        return options

    def item_ids(self, gold: Gold) -> Sequence[str] | None:
        """The id of each row of `count`, if items go by other names than their numbers from 1."""
        return None

    def clean_several(
        self,
        golds: Sequence[File],
        input: File | None,
        training: File | None,
        options: Any,
        warn: Warn,
    ) -> Dataset:
        """Like `clean`, for gold files that each give one more right answer for every item."""
        message = _("This kind of task takes one gold file, not {count}.")
        raise InputError(message.format(count=len(golds)))

    def preview_data(self, dataset: Dataset, count: int) -> Sequence[Mapping[str, str]]:
        """The first items as they were read, each as its texts by their headings."""
        headings = (gettext_noop("Input"), gettext_noop("Gold"))
        parts = (part.split(b"\n", count)[:count] for part in (dataset.input, dataset.gold))
        return [
            {
                name: line.decode(errors="replace")
                for name, line in zip(headings, lines, strict=True)
            }
            for lines in zip(*parts, strict=False)
            if any(lines)
        ]

    def preview_run(self, run: Run, input: Input, count: int) -> Sequence[Mapping[str, str]]:
        """Like `preview_data`. The team sees them, so they must not quote the input."""
        items = run[:count] if isinstance(run, list | tuple) else ()
        return [{gettext_noop("Text"): str(item)} for item in items]

    def join(self, items: Sequence[str]) -> bytes:
        """Items held in memory, one string each, as a file that this kind reads."""
        if not all(isinstance(item, str) for item in items):
            raise TypeError("This kind takes one string per item.")
        # An item is one line, whatever line breaks it holds.
        lines = (re.sub(r"[\r\n]+", " ", item.strip("\r\n")) for item in items)
        return "".join(f"{line}\n" for line in lines).encode()

    def reference_run(self, role: str, gold: Gold) -> File:
        """The output of the "baseline" or the "topline", for the roles that `roles` names."""
        raise NotImplementedError

    def roles(self, dataset: Dataset) -> Sequence[str]:
        """Which of "baseline" and "topline" this data allows."""
        return ()

    def check_ranking(self, metric: str, options: Mapping[str, Any]) -> None:
        """Raise `InputError` if ranking by `metric` under these options could be gamed."""
        return

    def describe(self, gold: Gold) -> Mapping[str, int | float | None]:
        """Corpus statistics by their labels, which are translated when shown."""
        return {}

    def analyse(self, run: Run, gold: Gold) -> Sequence[View]:
        """Where one run goes wrong."""
        return ()

    def analyse_all(self, runs: Sequence[Run], gold: Gold) -> Sequence[View]:
        """Where every run goes wrong."""
        return ()

    def show(self, items: Sequence[int], runs: Mapping[str, Run], gold: Gold) -> Examples | None:
        """These items (rows of `count`) of the named runs, beside the gold."""
        return None

    def metric(self, name: str) -> Metric:
        return {metric.name: metric for metric in self.metrics}[name]

    def summarise(self, statistics: Array) -> Metrics:
        """The metrics of a whole run as plain numbers."""
        values = measured(self, totals_of(statistics))
        plain: Metrics = {}
        for metric in self.metrics:
            value = float(values[metric.name][0])
            plain[metric.name] = (
                None if not np.isfinite(value) else round(value) if metric.count else value
            )
        return plain


AnyKind = Kind[Any, Any, Any]


def totals_of(statistics: Array) -> Array:
    """The column sums of dense or sparse statistics, as one row."""
    return np.asarray(statistics.sum(axis=0, dtype=np.float64)).reshape(1, -1)


def measured(kind: AnyKind, totals: Array) -> dict[str, Array]:
    """The kind's `measure`, with one number for each sample and metric, or else `FaultyKind`."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = kind.measure(totals)
    checked = {}
    for metric in kind.metrics:
        try:
            column = np.asarray(values[metric.name], np.float64)
        except (LookupError, TypeError, ValueError):
            column = np.zeros(0)
        # Only a metric that ranks is read for more than the first sample.
        if (
            not column.ndim
            or column.size != len(column)
            or len(column) < (len(totals) if metric.ranks else 1)
        ):
            message = _(
                "The kind “{kind}” is faulty: its measure() does not give the metric “{metric}” as "
                "one number for each row of totals. Tell its author."
            )
            raise FaultyKind(message.format(kind=kind.name, metric=metric.name))
        checked[metric.name] = column.ravel()
    return checked
