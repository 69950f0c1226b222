"""Charts of a leaderboard document, as SVG. A chart with nothing to show is left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from bakeoff.reports.charts import heat, intervals, matrix, progress, scatter
from bakeoff.reports.charts.canvas import Canvas
from bakeoff.reports.tables import board_rows
from scoring.document import Document
from scoring.rubric import Rubric

__all__ = ["Figure", "figure", "inline", "standalone"]

Draw = Callable[[int], Canvas | None]

_WIDE, _NARROW = 500, 330


@dataclass(frozen=True)
class Figure:
    """A chart for a page. It is drawn twice, so that a phone need not shrink its text."""

    title: str
    note: str
    wide: SafeString
    narrow: SafeString


def standalone(document: Document, rubric: Rubric) -> dict[str, str]:
    """Self-contained SVG files by stem: "intervals", "Y-against-X" for each plot, "matrix".

    A document of all runs has "progress" in place of "matrix". One with categories has those too.
    """
    history = None if board_rows.is_primary(document) else document
    drawn = {
        stem: draw(_WIDE) for stem, (draw, _note) in _charts(document, rubric, history).items()
    }
    drawn["matrix"] = matrix.draw(document)
    return {stem: canvas.svg(standalone=True) for stem, canvas in drawn.items() if canvas}


def inline(
    document: Document, rubric: Rubric, history: Document | None = None
) -> dict[str, Figure]:
    """Figures by the same stems. `history` lists all runs, for the best score over time."""
    charts = _charts(document, rubric, history).items()
    return {stem: drawn for stem, (draw, note) in charts if (drawn := figure(draw, note))}


def figure(draw: Draw, note: str = "") -> Figure | None:
    if (wide := draw(_WIDE)) and (narrow := draw(_NARROW)):
        return Figure(wide.title, note, mark_safe(wide.svg()), mark_safe(narrow.svg()))
    return None


def _charts(
    document: Document, rubric: Rubric, history: Document | None
) -> dict[str, tuple[Draw, str]]:
    metric = rubric.metric(document["metric"])
    cut = []
    if len(board_rows.runs(document)) > intervals.MOST_RUNS:
        cut = [_("The top {count} runs are shown.").format(count=intervals.MOST_RUNS)]
    note = _(
        "A bar shows how far the score might move on another test set like this one. "
        "Runs whose bars overlap may still differ."
    )
    notes = [note] * intervals.has_bars(document) + cut
    charts: dict[str, tuple[Draw, str]] = {
        "intervals": (partial(intervals.draw, document, metric), " ".join(notes))
    }
    note = _(
        "In each column, a stronger shade is a better score. At most {runs} runs and the "
        "{categories} largest categories are shown."
    ).format(runs=heat.MOST_RUNS, categories=heat.MOST_CATEGORIES)
    charts["categories"] = (partial(heat.draw, document, metric), note)
    note = " ".join([_("Each dot is a run. Where names would crowd, dots show their ranks."), *cut])
    for across, up in rubric.plots:
        draw = partial(scatter.draw, document, rubric.metric(across), rubric.metric(up))
        charts[f"{up}-against-{across}"] = (draw, note)
    if history:
        note = _("The line follows the best of all runs so far, primary or not.")
        charts["progress"] = (partial(progress.draw, history, metric), note)
    return charts
