"""Scales with round ticks, and the axes that show them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from django.utils.translation import gettext as _

from bakeoff.reports.charts.canvas import Canvas, fit, text_width
from scoring import Metric

#: The room that an axis takes above and below a plot.
TOP, BOTTOM = 30, 44

#: Steps of more digits than this, on either side of the point, are written with exponents.
_LONGEST_TICK = 9
_DAY = 86_400
_TIME_STEPS = [
    *(60 * minutes for minutes in (1, 2, 5, 15, 30, 60, 180, 360, 720)),
    *(_DAY * days for days in (1, 2, 7, 14, 28, 91, 182)),
]


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float
    ticks: Mapping[float, str]

    def __call__(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def beyond(self, value: float) -> int:
        """0 for a value that it holds. Otherwise the sign, in pixels, of the way to the value."""
        sign = (value > self.high) - (value < self.low)
        return sign if self.start < self.end else -sign


def linear(values: Collection[float], start: float, end: float) -> Scale:
    low, high = _padded(values, round(max(map(abs, values)), 100) / 1000 or 0.1)
    upright = end < start
    rough = (high - low) / max(2.5, abs(end - start) / (32 if upright else 46))
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
    if len(_multiples(step, low, high)) < 2:  # One tick gives no sense of scale.
        low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    digits = max(0, -math.floor(math.log10(step) + 1e-9))
    form = f"z,.{digits}f" if digits <= _LONGEST_TICK and step < 10**_LONGEST_TICK else "z.6g"
    ticks = {tick: format(tick, form) for tick in _multiples(step, low, high)}
    return Scale(low, high, start, end, ticks)


def timeline(seconds: Collection[float], start: float, end: float) -> Scale:
    """A scale of POSIX times, labelled in UTC."""
    low, high = _padded(seconds, 75)
    rough = (high - low) / ((end - start) / 84)
    years = math.ceil(rough / (365 * _DAY)) * 365 * _DAY
    step = next((each for each in _TIME_STEPS if each >= rough), years)
    pattern = "%Y-%m-%d" if step >= _DAY else "%m-%d %H:%M" if high - low > _DAY else "%H:%M"
    ticks = {
        tick: datetime.fromtimestamp(tick, UTC).strftime(pattern)
        for tick in _multiples(step, low, high)
    }
    return Scale(low, high, start, end, ticks)


def title(metric: Metric) -> str:
    if metric.higher_is_better:
        return _(metric.label)
    return _("{metric} (lower is better)").format(metric=_(metric.label))


def draw_x(canvas: Canvas, x: Scale, top: float, bottom: float, name: str) -> None:
    """Grid lines from `top` to `bottom`, with the ticks and the name beneath."""
    taken = -math.inf
    for tick, text in x.ticks.items():
        canvas.line("grid", x(tick), top, x(tick), bottom)
        middle, half = centred(canvas, x(tick), text), text_width(text) / 2
        if middle - half > taken:  # A long label, or one pushed in from the edge, may not fit.
            canvas.text("caption", middle, bottom + 13, text, "middle")
            taken = middle + half + 2
    canvas.line("axis", x.start, bottom, x.end, bottom)
    name = fit(name, canvas.width)
    canvas.text("name", centred(canvas, (x.start + x.end) / 2, name), bottom + 33, name, "middle")


def draw_y(canvas: Canvas, y: Scale, name: str) -> float:
    """Grid lines, with the ticks beside and the name above. Returns the plot's left edge."""
    left = max(map(text_width, y.ticks.values())) + 8
    for tick, text in y.ticks.items():
        canvas.line("grid", left, y(tick), canvas.width, y(tick))
        canvas.text("caption", left - 8, y(tick), text, "end")
    canvas.text("name", 0, 10, fit(name, canvas.width))
    return left


def centred(canvas: Canvas, x: float, text: str) -> float:
    """The nearest place to `x` on which the text can be centred without leaving the canvas."""
    half = text_width(text) / 2
    return min(max(x, half), canvas.width - half)


def _padded(values: Collection[float], least: float) -> tuple[float, float]:
    margin = max((max(values) - min(values)) * 0.07, least)
    return min(values) - margin, max(values) + margin


def _multiples(step: float, low: float, high: float) -> list[float]:
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [step * count for count in range(first, last + 1)]
