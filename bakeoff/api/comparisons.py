"""Two runs side by side."""

from ninja import Router
from pydantic import Field

from bakeoff import access
from bakeoff.api.auth import OPTIONAL, Request
from bakeoff.api.shapes import Answer
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.basis import Basis
from bakeoff.reports.comparison import pairs
from bakeoff.reports.comparison.verdicts import Pair
from scoring.significance.methods import method_named

router = Router(tags=["Leaderboards"])


class Verdict(Answer):
    significance: str = Field(description="The method.")
    significant: bool
    p_value: float | None = Field(
        description="Null by the binomial rule, which has none, and where `interval` is null."
    )


class Comparison(Verdict):
    metric: str
    signature: str
    difference: float | None = Field(description="a minus b. Null if either score is undefined.")
    interval: tuple[float, float] | None = Field(description="95%. Null unless both runs have one.")
    others: list[Verdict] = Field(description="What the kind's other methods say.")


@router.get("tasks/{task}/compare/{phase}/{corpus}", response=Comparison, auth=OPTIONAL)
def compare_runs(
    request: Request, task: str, phase: str, corpus: str, a: str, b: str, significance: str = ""
) -> Comparison:
    """By the board's own metric and method. `a` and `b` are run ids, "baseline" or "topline"."""
    viewer = access.task(request.auth, task)
    test_set = viewer.test_set(phase, corpus)
    scored = viewer.scored(test_set, a, b)
    board = pairs.board_of(viewer, test_set, scored)
    asked = reading.method_of(board, significance)
    pair = pairs.pair(viewer, board, *scored)
    test = pair.test(asked)
    return Comparison(
        **dict(_verdict(pair, asked)),
        metric=pair.metric.name,
        signature=Basis.of(scored[0].version, board.ranked_terms).signature,
        difference=pair.difference,
        interval=test.interval if test else None,
        others=[_verdict(pair, each) for each in pair.rubric.significance if each != asked],
    )


def _verdict(pair: Pair, method: str) -> Verdict:
    test = pair.test(method) if method_named(method).has_p_value else None
    p_value = test.p_value if test else None
    return Verdict(
        significance=pair.method(method), significant=pair.differs(method), p_value=p_value
    )
