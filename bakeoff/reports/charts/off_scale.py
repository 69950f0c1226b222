"""A plot is scaled to its runs. A baseline or topline far from them is named beneath it instead."""

import math
from collections.abc import Collection, Iterable, Sequence

from django.utils.translation import gettext as _

from bakeoff.reports.charts.canvas import Canvas, fit, text_width
from bakeoff.reports.tables import board_rows

#: How far a scale stretches beyond the runs, as a share of their range. They keep half of it.
_REACH = 0.5
_LINE, _ARROW = 17, 18


def is_near(score: float, runs: Collection[float]) -> bool:
    """Whether a scale can take this score in. Runs that all score the same cannot be squeezed."""
    low, high = min(runs), max(runs)
    return low == high or low - (high - low) * _REACH <= score <= high + (high - low) * _REACH


def near(scores: Iterable[float], runs: Collection[float]) -> list[float]:
    return [score for score in scores if is_near(score, runs)]


def note(canvas: Canvas, role: str, scores: Sequence[str], across: int, down: int) -> None:
    """Add a line at the foot, with an arrow that points towards what is left out."""
    text = _("{name} ({scores}) is off the scale")
    text = text.format(name=board_rows.role_name(role), scores=", ".join(scores))
    text = fit(text, canvas.width - _ARROW)
    left, y = (canvas.width - _ARROW - text_width(text)) / 2, canvas.height + _LINE / 2
    canvas.height += _LINE
    angle = math.atan2(down, across)

    def towards(turn: float, length: float) -> tuple[float, float]:
        return left + 6 + length * math.cos(angle + turn), y + length * math.sin(angle + turn)

    canvas.line("axis", *towards(0, -6), *towards(0, 1))
    canvas.path("caption", [towards(0, 6), towards(1.5, 3.5), towards(-1.5, 3.5)], closed=True)
    canvas.text("caption", left + _ARROW, y, text)
