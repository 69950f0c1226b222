"""One run's lead over another, with its interval, beside zero."""

from django.utils.translation import gettext as _

from bakeoff.reports.charts import axes
from bakeoff.reports.charts.canvas import Canvas
from bakeoff.reports.charts.intervals import draw_bar


def draw(title: str, lead: float, interval: tuple[float, float], width: int) -> Canvas:
    top, bottom = 24, 64
    canvas = Canvas(title, width, bottom + axes.BOTTOM)
    x = axes.linear([0, lead, *interval], 0, width)
    axes.draw_x(canvas, x, top, bottom, title)
    canvas.line("baseline", x(0), top - 6, x(0), bottom)
    level = _("No difference")
    canvas.text("caption", axes.centred(canvas, x(0), level), 8, level, "middle")
    draw_bar(canvas, x, (top + bottom) / 2, lead, interval)
    return canvas
