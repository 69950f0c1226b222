"""The top runs' scores in each category, shaded from the column's worst to its best."""

from django.utils.translation import gettext as _

from bakeoff.reports import numbers
from bakeoff.reports.charts.canvas import Canvas, fit, text_width
from bakeoff.reports.tables import board_rows
from scoring import Metric
from scoring.document import Document, Row
from scoring.ranking import merit

MOST_RUNS, MOST_CATEGORIES = 12, 24
_ROW, _GAP, _WIDEST_COLUMN = 22, 14, 92
_FAINTEST, _STRONGEST = 0.05, 0.5


def draw(document: Document, metric: Metric, width: int) -> Canvas | None:
    """Columns that do not fit go on in a further panel beneath."""
    runs = [row for row in board_rows.runs(document)[:MOST_RUNS] if row.get("categories")]
    sizes = document.get("categories", {})
    if all(_score(row, name, metric) is None for row in runs for name in sizes):
        return None
    shown = sorted(sorted(sizes, key=lambda name: -sizes[name])[:MOST_CATEGORIES])
    names = [fit(board_rows.label(row), width * 0.34) for row in runs]
    left = max(map(text_width, names)) + 8
    texts = [*shown, *(numbers.score(_score(runs[0], name, metric), metric) for name in shown)]
    least = min(max(map(text_width, texts)) + 6, _WIDEST_COLUMN)
    across = min(len(shown), max(1, int((width - left) // least)))
    step, panel = (width - left) / across, _ROW * (len(runs) + 1) + _GAP
    title = _("{metric} by category").format(metric=_(metric.label))
    canvas = Canvas(title, width, panel * -(-len(shown) // across) - _GAP)
    for at, category in enumerate(shown):
        x, top = left + step * (at % across), panel * (at // across)
        canvas.text("caption", x + step / 2, top + _ROW / 2, fit(category, step - 4), "middle")
        scores = [_score(row, category, metric) for row in runs]
        for line, (name, score, shade) in enumerate(
            zip(names, scores, _shades(scores, metric), strict=True), 1
        ):
            y = top + _ROW * line
            if at % across == 0:
                canvas.text("name", 0, y + _ROW / 2, name)
            canvas.rect("dot", x + 1, y + 1, step - 2, _ROW - 2, shade)
            canvas.text("name", x + step / 2, y + _ROW / 2, numbers.score(score, metric), "middle")
    return canvas


def _score(row: Row, category: str, metric: Metric) -> float | None:
    return row["categories"].get(category, {}).get(metric.name)


def _shades(scores: list[float | None], metric: Metric) -> list[float]:
    merits = {each: merit(each, metric.higher_is_better) for each in scores if each is not None}
    low, high = min(merits.values(), default=0), max(merits.values(), default=0)
    slope = (_STRONGEST - _FAINTEST) / (high - low or 1)
    return [0 if each is None else _FAINTEST + slope * (merits[each] - low) for each in scores]
