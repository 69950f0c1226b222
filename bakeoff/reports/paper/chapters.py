"""What the paper holds of each subtask."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from bakeoff.reports.charts import overall as overall_charts
from bakeoff.reports.paper import figures, pdf
from bakeoff.reports.paper.figures import Figure
from bakeoff.reports.tables import overview
from bakeoff.reports.tables.overview import RankedOverall, Section, Standings, overall
from bakeoff.reports.tables.sheet import Sheet


@dataclass(frozen=True)
class Chapter:
    #: The subtask's name, or nothing if the phase has only one.
    title: str
    #: The path of its methods in the download.
    methods: str
    sections: list[Section]
    figures: list[Figure]

    @property
    def tables(self) -> list[Sheet]:
        return [table for section in self.sections for table in section.tables]


def of_subtask(standings: Standings, earlier: Mapping[str, float], *, alone: bool) -> Chapter:
    """Unless the subtask is `alone` in its phase, its files and captions carry its name."""
    subtask, sections = standings.subtask, overview.sections(standings, earlier)
    stem = "overall" if alone else f"overall-{subtask.slug}"
    plots = [each for ranked in standings.overall for each in _overall_figures(ranked, stem)]
    plots += [each for ranked in standings.boards for each in figures.of_board(ranked)]
    if alone:
        return Chapter("", "methods.tex", sections, plots)

    def named(table: Sheet) -> Sheet:
        name, title = f"{subtask.slug}/{table.name}", f"{subtask.name} · {table.title}"
        return replace(table, name=name, title=title)

    return Chapter(
        subtask.name,
        f"methods/{subtask.slug}.tex",
        [replace(section, tables=[*map(named, section.tables)]) for section in sections],
        [replace(each, caption=f"{subtask.name} · {each.caption}") for each in plots],
    )


def _overall_figures(ranked: RankedOverall, stem: str) -> list[Figure]:
    """They lie beside the corpora's folders, so that no corpus's name can clash."""
    found = []
    for name, canvas in overall_charts.standalone(ranked).items():
        path = f"figures/{ranked.scope.first.track.slug}/{stem}-{name}"
        svg = canvas.svg(standalone=True)
        found.append(
            Figure(path, f"{overall.title(ranked)}: {canvas.title}", svg, pdf.convert(svg))
        )
    return found
