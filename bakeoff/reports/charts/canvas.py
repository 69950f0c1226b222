"""SVG that stands alone in light colours, and that a page recolours through its classes."""

import unicodedata
from collections.abc import Sequence
from html import escape

from bakeoff.text import without_controls

FONT = 12

_INK, _QUIET, _ACCENT = "#1d2126", "#5b626b", "#0b6b66"
_STYLES: dict[str, dict[str, object]] = {
    "ground": {"fill": "#ffffff"},
    "band": {"fill": "#f2f0ec"},
    "tint": {"fill": "#e4f2f0"},
    "grid": {"stroke": "#e0ddd7"},
    "axis": {"stroke": "#8a8f96"},
    "name": {"fill": _INK},
    "caption": {"fill": _QUIET},
    "group": {"fill": _ACCENT, "font-size": 10.5, "font-weight": "bold"},
    "dot": {"fill": _ACCENT},
    "faint": {"fill": "#8a8f96"},
    "hollow": {"fill": "#ffffff", "stroke": _QUIET, "stroke-width": 1.5},
    "trace": {"fill": "none", "stroke": _ACCENT, "stroke-width": 1.75},
    "baseline": {"stroke": _QUIET, "stroke-dasharray": "5,3"},
    "topline": {"stroke": _QUIET, "stroke-dasharray": "1.5,2.5"},
}


class Canvas:
    """Shapes in pixels from the top left. Each takes the name of a style."""

    def __init__(self, title: str, width: float, height: float) -> None:
        self.title, self.width, self.height = title, width, height
        self._shapes: list[str] = []

    def line(self, style: str, x1: float, y1: float, x2: float, y2: float) -> None:
        self._add("line", style, {"x1": x1, "y1": y1, "x2": x2, "y2": y2})

    def rect(
        self, style: str, x: float, y: float, width: float, height: float, opacity: float = 1
    ) -> None:
        faded = {"fill-opacity": opacity} if opacity < 1 else {}
        self._add("rect", style, {"x": x, "y": y, "width": width, "height": height} | faded)

    def circle(self, style: str, x: float, y: float, radius: float, tip: str = "") -> None:
        self._add("circle", style, {"cx": x, "cy": y, "r": radius}, _title(tip))

    def path(
        self, style: str, points: Sequence[tuple[float, float]], *, closed: bool = False
    ) -> None:
        steps = " L".join(f"{x:.1f} {y:.1f}" for x, y in points)
        self._add("path", style, {"d": f"M{steps}{' Z' * closed}"})

    def text(self, style: str, x: float, y: float, text: str, anchor: str = "start") -> None:
        """One line of text, centred on the height `y`."""
        place = {"x": x, "y": y + FONT * 0.35, "text-anchor": anchor}
        self._add("text", style, place, _escaped(text))

    def svg(self, *, standalone: bool = False) -> str:
        size = {"width": self.width, "height": self.height}
        root = size | {
            "viewBox": f"0 0 {self.width:g} {self.height:g}",
            "role": "img",
            "aria-label": self.title,
            "font-family": "Helvetica, Arial, sans-serif",
            "font-size": FONT,
        }
        shapes = self._shapes
        if standalone:
            root["xmlns"] = "http://www.w3.org/2000/svg"
            shapes = [_title(self.title), _element("rect", size | _STYLES["ground"]), *shapes]
        return _element("svg", root, "".join(shapes))

    def _add(self, tag: str, style: str, attributes: dict, content: str = "") -> None:
        self._shapes.append(_element(tag, {"class": style} | attributes | _STYLES[style], content))


def text_width(text: str) -> float:
    """An estimate that errs wide, since the reader's font is unknown."""
    return FONT * sum(map(_ems, text))


def fit(text: str, width: float) -> str:
    """The text, cut in the middle if need be: like names tend to differ at their ends."""
    if text_width(text) <= width:
        return text
    for kept in range(min(len(text), 80), 1, -1):
        tail = kept // 3
        cut = f"{text[: kept - tail].rstrip()}…{text[len(text) - tail :].lstrip()}"
        if text_width(cut) <= width:
            return cut
    return "…"


def _ems(character: str) -> float:
    if character in " ijlI.,:;'|!·":
        return 0.32
    if character in "frt-()[]":
        return 0.42
    if character in "mwMW@%":
        return 0.98
    if character.isascii():
        return 0.74 if character.isupper() else 0.62
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character).startswith("S"):  # Emoji are wider than ideographs.
        return 1.3
    return 0.7 if character.islower() else 1.0


def _escaped(text: str) -> str:
    return escape(without_controls(text, " "))


def _title(text: str) -> str:
    return f"<title>{_escaped(text)}</title>" if text else ""


def _element(tag: str, attributes: dict, content: str = "") -> str:
    written = " ".join(
        f'{name}="{_escaped(value) if isinstance(value, str) else round(value, 2)}"'
        for name, value in attributes.items()
    )
    return f"<{tag} {written}>{content}</{tag}>"
