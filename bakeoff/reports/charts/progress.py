"""The best score over time."""

from datetime import UTC, datetime
from itertools import pairwise

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.charts import axes, off_scale
from bakeoff.reports.charts.canvas import FONT, Canvas, fit
from bakeoff.reports.charts.labels import Box, Labels
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document
from scoring.ranking import merit

#: Past this many runs, only those that set a record are drawn.
_MOST_DOTS = 150
#: Its time, score and name.
_Run = tuple[float, float, str]


def draw(document: Document, metric: Metric, width: int) -> Canvas | None:
    """Needs a document of all runs: a primary run is seldom the first to reach its score."""
    runs = sorted(
        (
            (datetime.fromisoformat(row["received_at"]).timestamp(), score, board_rows.label(row))
            for row in board_rows.runs(document)
            if (score := row["metrics"].get(metric.name)) is not None
        ),
        key=lambda run: run[0],
    )
    if len(runs) < 2:
        return None
    records, others = _apart(runs, metric.higher_is_better)
    references = {
        row["role"]: score
        for row in board_rows.references(document)
        if (score := row["metrics"].get(metric.name)) is not None
    }
    canvas = Canvas(_("Best {metric} over time").format(metric=_(metric.label)), width, 340)
    bottom = canvas.height - axes.BOTTOM
    scores = [run[1] for run in records + others]
    y = axes.linear(scores + off_scale.near(references.values(), scores), bottom, axes.TOP)
    lines = {role: score for role, score in references.items() if not y.beyond(score)}
    x = axes.timeline([runs[0][0], runs[-1][0]], axes.draw_y(canvas, y, axes.title(metric)), width)
    axes.draw_x(canvas, x, axes.TOP, bottom, _period(runs[0][0], runs[-1][0]))

    corners = [(x(time), y(score)) for time, score, _name in records]
    steps = [corners[0]]
    for before, after in pairwise([*corners, (x.end, corners[-1][1])]):
        steps += [(after[0], before[1]), after]
    for role, score in lines.items():
        canvas.line(role, x.start, y(score), x.end, y(score))
    canvas.path("trace", steps)
    for style, radius, dots in [("faint", 2.25, others), ("dot", 4, records[-_MOST_DOTS:])]:
        for time, score, name in dots:
            tip = f"{name}: {numbers.score(score, metric)}"
            canvas.circle(style, x(time), y(score), radius, tip)

    points = [(x(time), y(score)) for time, score, _name in records[-_MOST_DOTS:] + others]
    labels = Labels(Box(x.start, axes.TOP - FONT, width, bottom), points)
    for role, score in lines.items():
        ends = [(x.start + 2, y(score)), (x.end - 2, y(score))]
        name = board_rows.role_name(role)
        any(labels.place(end, name, "caption", level=False) for end in ends)
    labels.place(corners[-1], fit(records[-1][2], width * 0.4), level=False)
    labels.draw(canvas)
    for role, score in references.items():
        if side := y.beyond(score):
            off_scale.note(canvas, role, [numbers.score(score, metric)], 0, side)
    return canvas


def _apart(runs: list[_Run], higher: bool) -> tuple[list[_Run], list[_Run]]:
    """The runs that set a record, and the others that are drawn."""
    records, others = runs[:1], []
    for run in runs[1:]:
        if merit(run[1], higher) > merit(records[-1][1], higher):
            records.append(run)
        else:
            others.append(run)
    return records, others if len(runs) <= _MOST_DOTS else []


def _period(first: float, last: float) -> str:
    start, end = (datetime.fromtimestamp(time, UTC).date() for time in (first, last))
    if start == end:
        return _("Received on {date} (UTC)").format(date=start)
    return _("Received from {start} to {end} (UTC)").format(start=start, end=end)
