"""One download with all that a phase's overview paper needs."""

import zipfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from django.template.loader import render_to_string

from bakeoff.access import Viewer
from bakeoff.children.child import fetch
from bakeoff.reports.exports import latex, markdown, spreadsheet
from bakeoff.reports.paper import chapters, manuscript, systems
from bakeoff.reports.recipe import Recipe
from bakeoff.reports.tables.overview import Standings

#: Drawing a board, or one run of it, takes less time than scoring this many bytes.
_BOARD_BYTES, _RUN_BYTES = 1 << 20, 1 << 14


@dataclass(frozen=True)
class _Materials:
    standings: Standings
    entrants: list[systems.Entrant]
    earlier: Mapping[str, float]


def recipe(viewer: Viewer, phase: str, earlier: Mapping[str, float]) -> Recipe[_Materials]:
    """`earlier` holds a previous edition's best score for some of the corpora."""
    standings = Standings.read(viewer, viewer.phase(phase))
    materials = _Materials(
        standings, systems.read(viewer, standings), dict(sorted(earlier.items()))
    )
    size = _BOARD_BYTES * len(standings.boards) + _RUN_BYTES * len(standings.runs)
    return Recipe(_write, materials, size)


def _write(materials: _Materials, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in _members(**vars(materials)):
            zipped.writestr(name, content)


def _members(
    standings: Standings, entrants: list[systems.Entrant], earlier: Mapping[str, float]
) -> Iterator[tuple[str, str | bytes]]:
    subtasks = standings.by_subtask
    written = [chapters.of_subtask(each, earlier, alone=len(subtasks) == 1) for each in subtasks]
    tables = [table for chapter in written for table in chapter.tables]
    plots = [figure for chapter in written for figure in chapter.figures]

    sources = {f"tables/{table.name}.tex": latex.table(table) for table in tables}
    for chapter, subtask in zip(written, subtasks, strict=True):
        sources[chapter.methods] = manuscript.methods(subtask)
    sources["systems.tex"] = manuscript.descriptions(entrants)
    sources["main.tex"] = manuscript.main(standings, written)
    sources["fonts.tex"] = manuscript.fonts("".join(sources.values()))
    yield from sources.items()

    for table in tables:
        yield f"tables/{table.name}.csv", spreadsheet.table(table)
    yield "tables/all.md", "\n".join(map(markdown.table, tables))
    for figure in plots:
        yield f"{figure.path}.svg", figure.svg
        yield f"{figure.path}.pdf", figure.pdf
    runs = {path: digest for entrant in entrants for path, digest in entrant.files.items()}
    for path, digest in runs.items():
        yield path, fetch(digest)

    context = {
        "phase": standings.phase,
        "standings": standings,
        "hidden_teams": standings.team_count - len(entrants),
        "hidden_runs": len(standings.runs) - len(runs),
    }
    yield "README.txt", render_to_string("paper/README.txt", context)
