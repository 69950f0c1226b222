"""The ranking document: what `leaderboard` returns, a site stores, and its API serves.

These are plain dicts, because validating a thousand rows would take longer than reading them.
The annotations serve only the API's schema.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal, NotRequired

from pydantic import Field, GetPydanticSchema
from pydantic.json_schema import SkipJsonSchema
from typing_extensions import TypedDict  # Pydantic reads typing's own only from Python 3.12 on.

from scoring.kind import Metrics
from scoring.significance import bootstrap
from scoring.significance.untested import Untested


def declared(shape: object) -> GetPydanticSchema:
    """The type that the schema gives a field, where that is not the one Python holds."""
    return GetPydanticSchema(lambda _held, handler: handler.generate_schema(shape))


class Row(TypedDict):
    """Baseline and topline lack the fields from `id` on."""

    name: str
    role: Annotated[str, declared(Literal["run", "baseline", "topline"])]
    rank: int | None
    rank_range: Annotated[Sequence[int] | None, declared(tuple[int, int] | None)]
    group: int | None
    beats_baseline: bool | None
    metrics: Metrics
    interval: Annotated[
        Sequence[float] | None,
        declared(tuple[float, float] | None),
        Field(description="95%, of the ranking metric."),
    ]
    id: NotRequired[Annotated[int, declared(int | None)]]
    team: NotRequired[Annotated[str, declared(str | None)]]
    team_id: NotRequired[int | None]
    anonymous: NotRequired[
        Annotated[
            bool, declared(bool | None), Field(description="Whether `team` and `name` are aliases.")
        ]
    ]
    primary: NotRequired[Annotated[bool, declared(bool | None)]]
    received_at: NotRequired[Annotated[str, declared(datetime | None)]]
    categories: NotRequired[
        Annotated[dict[str, Metrics], Field(description="By category. A site gives one metric.")]
    ]
    answers: NotRequired[
        Annotated[dict[str, str], Field(description="To `questions`. An anonymous row has none.")]
    ]
    #: Stored, and never served.
    entry: NotRequired[SkipJsonSchema[int]]
    evaluation: NotRequired[SkipJsonSchema[int]]
    #: Offline only.
    warnings: NotRequired[SkipJsonSchema[Sequence[str]]]


class Asked(TypedDict):
    """A question that a site's organizers put to each team, or to each run."""

    slug: str
    label: str
    help: str
    about: Annotated[str, declared(Literal["team", "run"])]
    kind: Annotated[str, declared(Literal["text", "choice", "yes-no"])]
    choices: Annotated[list[str], Field(description="Empty if any text will do.")]


class Document(TypedDict):
    signature: str
    metric: str
    significance: str
    resamples: int
    seed: int
    rows: list[Row]
    matrix: NotRequired[
        Annotated[
            list[list[bool]] | None,
            Field(description="Which of the top runs differ, of those with a group."),
        ]
    ]
    categories: NotRequired[Annotated[dict[str, int], Field(description="Their numbers of items.")]]
    category: NotRequired[Annotated[str, Field(description="The one that these rows are of.")]]
    questions: NotRequired[Annotated[list[Asked], Field(description="Those that boards show.")]]
    filters: NotRequired[
        Annotated[dict[str, str], Field(description="The answers that these runs were picked by.")]
    ]
    signatures: NotRequired[
        Annotated[dict[str, str], Field(description="By metric, as another tool signs its score.")]
    ]


def document_of(rows: list[Row], *, signature: str, metric: str, method: str) -> Document:
    """The bootstrap is not named where it had no items to resample, as on scores given per run."""
    scored = [row for row in rows if row["metrics"].get(metric) is not None]
    has_intervals = not scored or any(row.get("interval") for row in scored)
    if method == bootstrap.Bootstrap.name and not has_intervals:
        method = Untested.name
    if method == Untested.name:
        rows = [{**row, "interval": None} for row in rows]
    return {
        "signature": signature,
        "metric": metric,
        "significance": method,
        "resamples": bootstrap.RESAMPLES,
        "seed": bootstrap.SEED,
        "rows": rows,
    }
