"""Each run's score with its interval, banded by group, between the baseline and the topline."""

from collections.abc import Sequence
from itertools import groupby

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.charts import axes, off_scale
from bakeoff.reports.charts.canvas import Canvas, fit, text_width
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document, Row

MOST_RUNS = 30
_GAP = 8


def draw(document: Document, metric: Metric, width: int) -> Canvas | None:
    def scored(rows: Sequence[Row]) -> list[tuple[Row, float]]:
        return [
            (row, score) for row in rows if (score := row["metrics"].get(metric.name)) is not None
        ]

    runs = scored(board_rows.runs(document))[:MOST_RUNS]
    references = scored(board_rows.references(document))
    if not runs:
        return None
    names = board_rows.labels([row for row, _score in runs])
    room = min(max(map(text_width, names)), width * 0.38)
    values = [score for _row, score in runs]
    values += [end for row, _score in runs for end in row["interval"] or ()]
    others = [score for _row, score in references]
    values += off_scale.near(others, values) if runs[1:] else others
    x = axes.linear(values, room + 2 * _GAP, width - _GAP)
    lines = sorted((x(score), row["role"]) for row, score in references if not x.beyond(score))

    top = 26 if lines else 4
    heights, bands = _lay_out([row["group"] for row, _score in runs], top)
    bottom = bands[-1][2]
    title = _("{metric} of each run")
    if has_bars(document):
        title = _("{metric} of each run, with its 95% interval")
    canvas = Canvas(title.format(metric=_(metric.label)), width, bottom + axes.BOTTOM)
    for group, start, end in bands:
        if group:
            if group % 2 and len(bands) > 1:
                canvas.rect("band", 0, start, width, end - start)
            canvas.text("group", _GAP, start + 12, _("Group {number}").format(number=group))
    axes.draw_x(canvas, x, top, bottom, axes.title(metric))
    _lines(canvas, lines, top, bottom)
    for y, name, (row, score) in zip(heights, names, runs, strict=True):
        canvas.text("name", _GAP, y, fit(name, room))
        ends = f" {numbers.interval(row['interval'], metric)}" if row["interval"] else ""
        tip = f"{name}: {numbers.score(score, metric)}{ends}"
        draw_bar(canvas, x, y, score, row["interval"], tip)
    for row, score in references:
        if side := x.beyond(score):
            off_scale.note(canvas, row["role"], [numbers.score(score, metric)], side, 0)
    return canvas


def has_bars(document: Document) -> bool:
    return any(row["interval"] for row in board_rows.runs(document)[:MOST_RUNS])


def draw_bar(
    canvas: Canvas,
    x: axes.Scale,
    y: float,
    value: float,
    ends: Sequence[float] | None,
    tip: str = "",
) -> None:
    """A value and its interval."""
    if ends:
        low, high = map(x, ends)
        canvas.line("trace", low, y, high, y)
        for end in (low, high):
            canvas.line("trace", end, y - 4, end, y + 4)
    canvas.circle("dot", x(value), y, 3.25, tip)


def _lay_out(
    groups: Sequence[int | None], top: float
) -> tuple[list[float], list[tuple[int | None, float, float]]]:
    """The height of each run, and each group with where its band starts and ends."""
    step = 22 if len(groups) > 8 else 28
    heights, bands = [], []
    for group, members in groupby(groups):
        first, count = top + (18 if group else 2), len(list(members))
        heights += [first + step * (at + 0.5) for at in range(count)]
        bands.append((group, top, first + step * count + 2))
        top = bands[-1][2]
    return heights, bands


def _lines(canvas: Canvas, lines: Sequence[tuple[float, str]], top: float, bottom: float) -> None:
    """Baseline and topline, from left to right. Where they are close, their names move apart."""
    names = [board_rows.role_name(role) for _x, role in lines]
    close = len(lines) == 2 and lines[1][0] - lines[0][0] < sum(map(text_width, names)) / 2 + _GAP
    places = [axes.centred(canvas, x, name) for (x, _role), name in zip(lines, names, strict=True)]
    if close:
        first, second = (text_width(name) + _GAP for name in names)
        middle = min(max(sum(places) / 2, first), canvas.width - second)
        places = [middle - first / 2, middle + second / 2]
    for (x, role), name, place in zip(lines, names, places, strict=True):
        canvas.line(role, x, top - 6, x, bottom)
        canvas.text("caption", place, 10, name, "middle")
