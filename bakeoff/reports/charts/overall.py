"""Charts of an overall ranking: the intervals of the means, and which of them differ."""

from django.utils.translation import gettext as _

from bakeoff.reports import charts
from bakeoff.reports.charts import intervals, matrix
from bakeoff.reports.charts.canvas import Canvas
from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.overview import RankedOverall
from scoring.document import Document, Row

_WIDTH = 500


def standalone(ranked: RankedOverall) -> dict[str, Canvas]:
    """By stem."""
    drawn = {"intervals": _intervals(ranked, _WIDTH), "matrix": _matrix(ranked)}
    return {stem: canvas for stem, canvas in drawn.items() if canvas}


def inline(ranked: RankedOverall) -> dict[str, charts.Figure]:
    note = _("Means whose bars overlap may still differ.") * intervals.has_bars(ranked.document)
    drawn = {
        "intervals": charts.figure(lambda width: _intervals(ranked, width), note),
        "matrix": charts.figure(lambda width: _matrix(ranked)),
    }
    return {stem: figure for stem, figure in drawn.items() if figure}


def _intervals(ranked: RankedOverall, width: int) -> Canvas | None:
    title = _("{metric}, with its 95% interval").format(metric=ranked.metric.label)
    if not intervals.has_bars(ranked.document):
        title = ranked.metric.label
    return _titled(intervals.draw(_labelled(ranked), ranked.metric, width), title)


def _matrix(ranked: RankedOverall) -> Canvas | None:
    return _titled(matrix.draw(_labelled(ranked)), _("Which means differ"))


def _titled(canvas: Canvas | None, title: str) -> Canvas | None:
    if canvas:
        canvas.title = title
    return canvas


def _labelled(ranked: RankedOverall) -> Document:
    """A chart names a row by its team, which does not tell systems apart."""

    def named(row: Row) -> Row:
        return {**row, "team": board_rows.label(row, with_run=True)}

    document: Document = ranked.document.copy()
    document["rows"] = [*map(named, document["rows"])]
    return document
