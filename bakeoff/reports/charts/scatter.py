"""One metric against another."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.charts import axes, off_scale
from bakeoff.reports.charts.canvas import Canvas, fit
from bakeoff.reports.charts.intervals import MOST_RUNS
from bakeoff.reports.charts.labels import Box, Labels, Point
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document, Row


def draw(document: Document, across: Metric, up: Metric, width: int) -> Canvas | None:
    def scored(rows: Sequence[Row]) -> list[tuple[Row, float, float]]:
        pairs = (
            (row, row["metrics"].get(across.name), row["metrics"].get(up.name)) for row in rows
        )
        return [(row, x, y) for row, x, y in pairs if x is not None and y is not None]

    runs = scored(board_rows.runs(document)[:MOST_RUNS])
    references = scored(board_rows.references(document))
    if not runs:
        return None
    xs, ys = [run[1] for run in runs], [run[2] for run in runs]
    near = [
        each
        for each in references
        if off_scale.is_near(each[1], xs) and off_scale.is_near(each[2], ys)
    ]
    title = _("{first} against {second}").format(first=_(up.label), second=_(across.label))
    canvas = Canvas(title, width, 340)
    bottom = canvas.height - axes.BOTTOM
    y = axes.linear(ys + [each[2] for each in near], bottom, axes.TOP)
    left = axes.draw_y(canvas, y, axes.title(up))
    x = axes.linear(xs + [each[1] for each in near], left, width)
    axes.draw_x(canvas, x, axes.TOP, bottom, axes.title(across))
    names, drawn = board_rows.labels([each[0] for each in references + runs]), []
    for (row, first, second), name in zip(references + runs, names, strict=True):
        scores = [numbers.score(first, across), numbers.score(second, up)]
        if x.beyond(first) or y.beyond(second):
            off_scale.note(canvas, row["role"], scores, x.beyond(first), y.beyond(second))
            continue
        style, point = "dot" if row["role"] == "run" else "hollow", (x(first), y(second))
        canvas.circle(style, *point, 4, f"{name}: {', '.join(scores)}")
        drawn.append((row, fit(name, width * 0.3), point))
    _label(drawn, Box(x.start, axes.TOP - 10, width, bottom)).draw(canvas)
    return canvas


def _label(dots: Sequence[tuple[Row, str, Point]], area: Box) -> Labels:
    """Names where they fit, else ranks. In a crowd, only the winner is named."""
    labels = Labels(area, [point for _row, _name, point in dots])
    for row, name, point in dots:
        style = "name" if row["role"] == "run" else "caption"
        named = (len(dots) <= 12 or row["rank"] in (None, 1)) and labels.place(point, name, style)
        if not named and row["rank"]:
            labels.place(point, str(row["rank"]), style)
    return labels
