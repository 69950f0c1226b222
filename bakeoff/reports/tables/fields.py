"""The columns of a leaderboard: what each says of a row, and how each sorts."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document, Row
from scoring.rubric import Rubric


@dataclass(frozen=True)
class Column:
    key: str
    label: str
    description: str
    #: What the column sorts by. Rows that give None go last.
    value: Callable[[Row], Any]
    show: Callable[[Any], str] = str
    #: Whether its own order, best first, runs from high to low.
    descending: bool = False
    style: str = "number"
    #: The text of the best run's cell.
    best: str | None = None
    missing: str = ""

    def text(self, row: Row) -> str:
        value = self.value(row)
        return self.missing if value is None else self.show(value)


def columns(document: Document, rubric: Rubric, *, everything: bool = False) -> list[Column]:
    """Rank and name, then the other columns that hold anything, the ranking metric first."""
    ranking, *others = board_rows.shown_metrics(
        rubric, rubric.metric(document["metric"]), everything=everything
    )
    optional = [
        _score(ranking, document),
        _interval(ranking),
        *(_score(metric, document) for metric in others),
        *_verdicts(ranking),
    ]
    if everything or not board_rows.is_primary(document):
        optional.append(_received())
    filled = (c for c in optional if any(c.value(row) is not None for row in document["rows"]))
    return [*_identity(document, ranking), *filled]


def _identity(document: Document, ranking: Metric) -> list[Column]:
    order = _("The place by {metric}. Equal scores share a rank.").format(metric=_(ranking.label))
    if any("team" in row for row in document["rows"]):
        name = (_("Team"), _("The team, and the name of its run."))
    else:
        name = (_("Run"), _("The name of the run's file."))
    return [
        Column("rank", _("Rank"), order, lambda row: row["rank"]),
        Column("team", *name, board_rows.search_key, style=""),
    ]


def _score(metric: Metric, document: Document) -> Column:
    best = board_rows.best_of(board_rows.scores(board_rows.runs(document), metric), metric)
    description = _(metric.description)
    if not metric.higher_is_better:
        description = _("{description} Lower is better.").format(description=description)
    return Column(
        metric.name,
        _(metric.label),
        description,
        lambda row: row["metrics"].get(metric.name),
        lambda value: numbers.score(value, metric),
        descending=metric.higher_is_better,
        best=numbers.score(best, metric) if best is not None and metric.ranks else None,
        missing="–",
    )


def _interval(metric: Metric) -> Column:
    description = _(
        "Where {metric} falls in 95% of resamples of the test set: how far it might move on "
        "other data of the same sort."
    )
    return Column(
        "interval",
        _("95% interval"),
        description.format(metric=_(metric.label)),
        lambda row: row["interval"],
        lambda ends: numbers.interval(ends, metric),
        descending=metric.higher_is_better,
        style="number quiet",
    )


def _verdicts(metric: Metric) -> list[Column]:
    beats = _("Whether the run has a better {metric} than the baseline and differs from it.")
    return [
        Column(
            "group",
            _("Group"),
            _("Runs in different groups differ significantly."),
            lambda row: row["group"],
        ),
        Column(
            "rank_range",
            _("Rank range"),
            _("The ranks that the run could hold, by uncorrected pairwise tests."),
            lambda row: row["rank_range"],
            lambda ends: "–".join(map(str, dict.fromkeys(ends))),
        ),
        Column(
            "beats_baseline",
            _("Beats baseline"),
            beats.format(metric=_(metric.label)),
            lambda row: row["beats_baseline"],
            lambda verdict: _("yes") if verdict else _("no"),
            descending=True,
            style="end",
        ),
    ]


def _received() -> Column:
    return Column(
        "received",
        _("Received (UTC)"),
        _("When the run was uploaded."),
        lambda row: datetime.fromisoformat(row["received_at"]) if "received_at" in row else None,
        lambda time: f"{time.astimezone(UTC):%Y-%m-%d %H:%M}",
        descending=True,
        style="number quiet",
    )
