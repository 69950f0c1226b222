"""One download with all that a phase's overview paper needs."""

import tempfile
import zipfile
from collections.abc import Iterator, Mapping
from typing import IO

from django.template.loader import render_to_string

from bakeoff.access import Viewer
from bakeoff.reports.exports import latex, markdown, spreadsheet
from bakeoff.reports.paper import figures, manuscript, systems
from bakeoff.reports.tables import overview
from bakeoff.reports.tables.overview import Standings


def archive(viewer: Viewer, standings: Standings, earlier: Mapping[str, float]) -> IO[bytes]:
    """The zip, open at its start. It lies on disk, because the runs may be many."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in _members(viewer, standings, earlier):
            zipped.writestr(name, content)
    file.seek(0)
    return file


def _members(
    viewer: Viewer, standings: Standings, earlier: Mapping[str, float]
) -> Iterator[tuple[str, str | bytes]]:
    sections = overview.sections(standings, earlier)
    tables = [table for section in sections for table in section.tables]
    plots = [figure for ranked in standings.boards for figure in figures.of_board(ranked)]
    entrants = systems.read(viewer, standings)

    sources = {f"tables/{table.name}.tex": latex.table(table) for table in tables}
    sources["methods.tex"] = manuscript.methods(standings)
    sources["systems.tex"] = manuscript.descriptions(entrants)
    sources["main.tex"] = manuscript.main(standings, sections, plots)
    sources["fonts.tex"] = manuscript.fonts("".join(sources.values()))
    yield from sources.items()

    for table in tables:
        yield f"tables/{table.name}.csv", spreadsheet.table(table)
    yield "tables/all.md", "\n".join(map(markdown.table, tables))
    for figure in plots:
        yield f"{figure.path}.svg", figure.svg
        yield f"{figure.path}.pdf", figure.pdf
    yield from systems.run_files(viewer, entrants)

    context = {"viewer": viewer, "phase": standings.phase, "standings": standings}
    context |= systems.left_out(viewer, standings, entrants)
    yield "README.txt", render_to_string("paper/README.txt", context)
