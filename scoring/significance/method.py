"""What a significance method is: a test of which runs differ, and the words for it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from scoring.kind import Array, Metrics
from scoring.language import gettext_noop
from scoring.rubric import Rubric


class Scored(Protocol):
    """What a method may know of a run. `replicates` are those of the ranking metric."""

    @property
    def metrics(self) -> Metrics: ...

    @property
    def replicates(self) -> Array | None: ...


@dataclass(frozen=True, kw_only=True)
class Wording:
    """English texts, which whoever shows them translates and fills in."""

    label: str
    #: Its entry in an organizer's menu, and the advice beneath a menu that offers it.
    choice: str
    advice: str = ""
    #: Ends "differences tested by" in a terminal.
    legend: str
    #: When two runs differ. They may use {metric}, {metrics}, {alpha}, {resamples} and {seed}.
    rule: str
    rule_in_paper: str
    #: Verdicts on a pair. They may use {ahead}, {behind}, {metric}, {lead}, {low}, {high} and {p}.
    tied: str
    better: str
    ahead: str
    #: The rest are the bootstrap's, which gives the intervals unless the method has its own.
    interval_of_pair: str = gettext_noop(
        "The interval comes from a paired bootstrap over the test set's items."
    )
    interval_in_paper: str = gettext_noop(
        "A score's 95% interval is the central range of its values over {resamples} resamples "
        "of the test items, drawn with seed {seed}."
    )
    rule_of_means: str = gettext_noop(
        "Two means differ when a two-sided paired bootstrap test, which resamples each "
        "corpus's items, gives p < {alpha} ({resamples} resamples, seed {seed}). Every mean in "
        "a group differs from every mean in later groups."
    )


class Method(ABC):
    #: What kinds, tasks and rankings call it.
    name: ClassVar[str]
    wording: ClassVar[Wording]
    #: Whether its verdict on a pair is that of the p-value of the pair's replicates.
    has_p_value: ClassVar[bool] = False
    #: Whether it rests on the rubric's margins, which papers then print in place of the interval.
    uses_margins: ClassVar[bool] = False
    #: Whether all that it reads of a run is final once the run is scored.
    keeps_verdicts: ClassVar[bool] = True

    def can_test(self, run: Scored) -> bool:
        """Whether a run whose ranking metric is defined takes part in the tests."""
        return run.replicates is not None

    @abstractmethod
    def differences(self, rubric: Rubric, runs: Sequence[Scored], count: int) -> Iterator[Array]:
        """For each of the first `count` runs, which of the runs after it differ from it.

        Each run is one that it can test. A verdict must rest on its two runs alone, in either
        order, because it is kept while other runs come and go.
        """
