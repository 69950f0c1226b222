"""Which of the top runs differ, for print. Pages set it as a table, whose cells are links."""

from django.utils.translation import gettext as _

from bakeoff.reports.charts.canvas import Canvas, fit, text_width
from bakeoff.reports.tables import board_rows
from scoring.document import Document

_CELL, _RANK = 26, 28


def draw(document: Document) -> Canvas | None:
    matrix = document.get("matrix") or []
    if len(matrix) < 2:
        return None
    runs = board_rows.tested(document)[: len(matrix)]
    names = [fit(board_rows.label(row), 170) for row in runs]
    legend = {1: _("The row's run is better"), -1: _("It is worse"), 0: _("No clear difference")}
    left = _RANK + max(map(text_width, names)) + 10
    bottom = _CELL * (len(runs) + 1)
    width = max(left + _CELL * len(runs), _RANK + max(map(text_width, legend.values())))
    canvas = Canvas(_("Which runs differ"), width, bottom + 12 + 18 * len(legend))
    for at, (row, name) in enumerate(zip(runs, names, strict=True)):
        y = _CELL * (at + 1.5)
        canvas.text("caption", left + _CELL * (at + 0.5), _CELL / 2, str(row["rank"]), "middle")
        canvas.text("caption", _RANK - 8, y, str(row["rank"]), "end")
        canvas.text("name", _RANK, y, name)
        for other, differs in enumerate(matrix[at]):
            if other != at:
                x, verdict = left + _CELL * (other + 0.5), differs * (1 if at < other else -1)
                style, side = "tint" if verdict > 0 else "band", _CELL - 2
                canvas.rect(style, x - side / 2, y - side / 2, side, side)
                _sign(canvas, x, y, verdict)
    for at, (verdict, text) in enumerate(legend.items()):
        _sign(canvas, _RANK - 12, bottom + 18 * (at + 1), verdict)
        canvas.text("caption", _RANK, bottom + 18 * (at + 1), text)
    return canvas


def _sign(canvas: Canvas, x: float, y: float, verdict: int) -> None:
    if verdict:
        corners = [(x, y - 4 * verdict), (x + 4.5, y + 4 * verdict), (x - 4.5, y + 4 * verdict)]
        canvas.path("dot" if verdict > 0 else "faint", corners, closed=True)
    else:
        canvas.circle("faint", x, y, 1.5)
