"""How a leaderboard's rows are picked and named, alike in tables and charts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from scoring import Metric
from scoring.document import Document, Row
from scoring.language import gettext as _
from scoring.rubric import Rubric
from scoring.significance.methods import method_named


def runs(document: Document) -> list[Row]:
    """The rows that compete, best first."""
    return [row for row in document["rows"] if row["role"] == "run"]


def references(document: Document) -> list[Row]:
    """The baseline and the topline."""
    return [row for row in document["rows"] if row["role"] != "run"]


def tested(document: Document) -> list[Row]:
    """The runs that have a group, best first. The document's `matrix` is of the first of these."""
    return [row for row in runs(document) if row["group"]]


def untested(document: Document) -> list[Row]:
    """The rows that have a ranking score, but lack the interval that the method needs."""
    if method_named(document["significance"]).uses_margins:
        return []
    scored = (row for row in document["rows"] if row["metrics"].get(document["metric"]) is not None)
    return [row for row in scored if not row.get("interval")]


def is_primary(document: Document) -> bool:
    """Whether each team has one row. Offline, every run stands for itself."""
    return document.get("runs", "primary") == "primary"


def role_name(role: str) -> str:
    return _("Baseline") if role == "baseline" else _("Topline")


def label(row: Row, *, with_run: bool = False) -> str:
    """The row's team or, where there are no teams, its name."""
    if row["role"] != "run":
        return role_name(row["role"])
    if "team" not in row:
        return row["name"]
    return full_name(row["team"], row["name"]) if with_run else row["team"]


def full_name(team: str, run: str) -> str:
    return team if team == run else f"{team} · {run}"


def labels(rows: Sequence[Row]) -> list[str]:
    """Short labels that tell these rows apart: a team with several has its runs named."""
    counts = Counter(map(label, rows))
    return [label(row, with_run=counts[label(row)] > 1) for row in rows]


def search_key(row: Row) -> str:
    """The row's names, as they are searched and sorted."""
    return folded(label(row, with_run=True))


def folded(text: str) -> str:
    """Without differences of case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


def scores(runs: Iterable[Row], metric: Metric) -> list[float]:
    """The runs' values of a metric, where it is defined."""
    return [value for run in runs if (value := run["metrics"].get(metric.name)) is not None]


def best_of(values: Iterable[float | None], metric: Metric) -> float | None:
    pick = max if metric.higher_is_better else min
    return pick((value for value in values if value is not None), default=None)


def shown_metrics(rubric: Rubric, ranking: Metric, *, everything: bool = False) -> list[Metric]:
    """The ranking metric, then the kind's other headline metrics, or all its others."""
    return [ranking, *(m for m in rubric.metrics if m != ranking and (everything or m.headline))]
