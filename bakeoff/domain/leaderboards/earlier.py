"""What an earlier ranking has worked out, so that it need not be worked out again."""

from collections.abc import Sequence
from typing import NotRequired

from pydantic import BaseModel
from typing_extensions import TypedDict

from bakeoff.models import Ranking
from scoring.document import Document


class Verdicts(TypedDict):
    """On one evaluation. Its scores never change, nor do its replicates once it has them.

    A program's come later. Until then it has no verdicts, so it is tested as a new run would be.
    """

    evaluation: int
    rank_range: tuple[int, int] | None
    beats_baseline: bool | None


class _Row(Verdicts):
    id: NotRequired[int]
    entry: NotRequired[int]


class _Stored(BaseModel):
    """The part of a `Document` that is needed. Skipping the rest is several times as fast."""

    signature: str
    metric: str
    significance: str
    resamples: int
    seed: int
    rows: list[_Row]


def verdicts(ranking: Ranking | None, heading: Document) -> Sequence[Verdicts]:
    """Those of its rows, unless it was made otherwise than a document with this heading is."""
    if ranking is None:
        return []
    stored = _Stored.model_validate_json(ranking.document)
    holds = stored.model_dump(exclude={"rows"}).items() <= heading.items()
    return stored.rows if holds else []


def primary_runs(ranking: Ranking) -> dict[int, int]:
    """The run's id by entry's id, from a ranking of primary runs."""
    rows = _Stored.model_validate_json(ranking.document).rows
    return {row["entry"]: row["id"] for row in rows if "entry" in row}
