"""Each run's score with its interval, banded by group, between the baseline and the topline."""

from collections.abc import Sequence
from itertools import groupby

from django.utils.translation import gettext as _

from bakeoff.findings import board_rows
from bakeoff.findings.board_rows import Document, Row
from bakeoff.findings.charts import axes
from bakeoff.findings.charts.canvas import Canvas, fit, text_width
from scoring import Metric

MOST_RUNS = 30
_GAP = 8


def draw(document: Document, metric: Metric, width: int) -> Canvas | None:
    def scored(rows: Sequence[Row]) -> list[tuple[Row, float]]:
        return [(row, score) for row in rows if (score := row["metrics"][metric.name]) is not None]

    runs = scored(board_rows.runs(document))[:MOST_RUNS]
    references = scored(board_rows.references(document))
    if not runs:
        return None
    names = board_rows.labels([row for row, _score in runs])
    groups = [_("Group {number}").format(number=r["group"]) if r["group"] else "" for r, _s in runs]
    room = min(max(map(text_width, names)), width * 0.33)
    values = [score for _row, score in runs + references]
    values += [end for row, _score in runs for end in row["interval"] or ()]
    x = axes.linear(values, room + 2 * _GAP, width - max(map(text_width, groups)) - 2 * _GAP)

    step = 24 if len(runs) > 8 else 34
    top = 26 if references else 4
    bottom = top + step * len(runs)
    title = _("{metric} of each run, with its 95% interval").format(metric=_(metric.label))
    canvas = Canvas(title, width, bottom + axes.BOTTOM)
    _bands(canvas, groups, top, step)
    axes.draw_x(canvas, x, top, bottom, axes.title(metric))
    _lines(canvas, sorted((x(score), row["role"]) for row, score in references), top, bottom)
    for at, (name, (row, score)) in enumerate(zip(names, runs, strict=True)):
        y = top + step * (at + 0.5)
        canvas.text("name", _GAP, y, fit(name, room))
        tip = f"{board_rows.number(score, metric)} {board_rows.interval(row['interval'], metric)}"
        draw_bar(canvas, x, y, score, row["interval"], f"{name}: {tip}")
    return canvas


def draw_bar(
    canvas: Canvas, x: axes.Scale, y: float, value: float, ends: Sequence[float], tip: str = ""
) -> None:
    """A value and its interval."""
    if ends:
        low, high = map(x, ends)
        canvas.line("trace", low, y, high, y)
        for end in (low, high):
            canvas.line("trace", end, y - 4, end, y + 4)
    canvas.circle("dot", x(value), y, 3.25, tip)


def _bands(canvas: Canvas, groups: Sequence[str], top: float, step: float) -> None:
    for number, (name, members) in enumerate(groupby(groups)):
        height = step * len(list(members))
        if name:
            if number % 2 == 0 and len(set(groups)) > 1:
                canvas.rect("band", 0, top, canvas.width, height)
            canvas.text("caption", canvas.width - _GAP, top + step / 2, name, "end")
        top += height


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
