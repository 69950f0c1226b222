"""Names the points of a plot where there is room, so that no label covers another or a point."""

from collections.abc import Iterable
from typing import NamedTuple

from bakeoff.reports.charts.canvas import FONT, Canvas, text_width

Point = tuple[float, float]

_POINT = 5
#: Where a label may stand, best first: beside its point, above or below it, then at a corner.
_SIDES = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def meets(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


class Labels:
    """The labels placed so far within `area`, among `points`."""

    def __init__(self, area: Box, points: Iterable[Point]) -> None:
        self._area = area
        self._taken = [Box(x - _POINT, y - _POINT, x + _POINT, y + _POINT) for x, y in points]
        self._placed: list[tuple[str, float, float, str, str]] = []

    def place(self, point: Point, text: str, style: str = "name", *, level: bool = True) -> bool:
        """Whether the text found room by its point. On a line, it may not stand `level` with it."""
        half_width, half_height = text_width(text) / 2 + 1, FONT / 2 + 1
        for across, down in _SIDES if level else _SIDES[2:]:
            gap = _POINT + (2 if not down else 0.5)
            x = point[0] + across * (half_width + (gap if not down else 0))
            y = point[1] + down * (half_height + gap)
            box = Box(x - half_width, y - half_height, x + half_width, y + half_height)
            if self._area.holds(box) and not any(map(box.meets, self._taken)):
                self._taken.append(box)
                # Anchored at the point's side, since the width is only an estimate.
                anchor = ("end", "middle", "start")[across + 1]
                self._placed.append((style, x - across * (half_width - 1), y, text, anchor))
                return True
        return False

    def draw(self, canvas: Canvas) -> None:
        for label in self._placed:
            canvas.text(*label)
