"""One metric against another."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.charts import axes
from bakeoff.reports.charts.canvas import Canvas, fit
from bakeoff.reports.charts.intervals import MOST_RUNS
from bakeoff.reports.charts.labels import Box, Labels, Point
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document, Row


def draw(document: Document, across: Metric, up: Metric, width: int) -> Canvas | None:
    rows = [
        row
        for row in board_rows.references(document) + board_rows.runs(document)[:MOST_RUNS]
        if None not in (row["metrics"].get(across.name), row["metrics"].get(up.name))
    ]
    if all(row["role"] != "run" for row in rows):
        return None
    xs, ys = (board_rows.scores(rows, metric) for metric in (across, up))
    title = _("{first} against {second}").format(first=_(up.label), second=_(across.label))
    canvas = Canvas(title, width, 340)
    bottom = canvas.height - axes.BOTTOM
    y = axes.linear(ys, bottom, axes.TOP)
    x = axes.linear(xs, axes.draw_y(canvas, y, axes.title(up)), width)
    axes.draw_x(canvas, x, axes.TOP, bottom, axes.title(across))
    points = list(zip(map(x, xs), map(y, ys), strict=True))
    names = board_rows.labels(rows)
    for row, name, point, first, second in zip(rows, names, points, xs, ys, strict=True):
        tip = f"{name}: {numbers.score(first, across)}, {numbers.score(second, up)}"
        canvas.circle("dot" if row["role"] == "run" else "hollow", *point, 4, tip)
    area = Box(x.start, axes.TOP - 10, width, bottom)
    _label(rows, [fit(name, width * 0.3) for name in names], points, area).draw(canvas)
    return canvas


def _label(rows: Sequence[Row], names: Sequence[str], points: Sequence[Point], area: Box) -> Labels:
    """Names where they fit, else ranks. In a crowd, only the winner is named."""
    labels = Labels(area, points)
    for row, name, point in zip(rows, names, points, strict=True):
        style = "name" if row["role"] == "run" else "caption"
        named = (len(rows) <= 12 or row["rank"] in (None, 1)) and labels.place(point, name, style)
        if not named and row["rank"]:
            labels.place(point, str(row["rank"]), style)
    return labels
