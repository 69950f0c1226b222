"""A board's plots, as SVG and as PDF."""

from dataclasses import dataclass
from xml.etree import ElementTree

from django.utils.text import slugify

from bakeoff.reports import charts
from bakeoff.reports.paper import pdf
from bakeoff.reports.tables.overview import RankedBoard, boards


@dataclass(frozen=True)
class Figure:
    #: Within the download, without an ending.
    path: str
    caption: str
    svg: str
    pdf: bytes


def of_board(ranked: RankedBoard) -> list[Figure]:
    board = ranked.board
    plots = charts.standalone(ranked.document, ranked.rubric) if ranked.runs else {}
    return [
        Figure(
            f"figures/{board.track.slug}/{board.corpus.slug}/{slugify(stem)}",
            f"{boards.name(board)}: {ElementTree.fromstring(svg).findtext('{*}title') or stem}",
            svg,
            pdf.convert(svg),
        )
        for stem, svg in plots.items()
    ]
