"""What teams said of their systems, and their runs' files, as far as the viewer may have them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from django.utils.text import slugify

from bakeoff.access import Viewer
from bakeoff.domain.setup import downloads
from bakeoff.models import Submission, Team
from bakeoff.reports.tables.overview import Standings

_SUFFIXES = re.compile(r"(\.[a-z0-9]{1,6}){1,2}$")


@dataclass(frozen=True)
class Entrant:
    """A team, by the name that its boards show, with its primary runs."""

    name: str
    team: Team
    runs: list[Submission] = field(default_factory=list)


def read(viewer: Viewer, standings: Standings) -> list[Entrant]:
    """The teams whose names the viewer may see, in alphabetical order."""
    stored = Submission.objects.with_related().in_bulk([row["id"] for row in standings.runs])
    entrants: dict[int, Entrant] = {}
    for row in standings.runs:
        run = stored[row["id"]]
        if viewer.sees_names(standings.phase, run.team.pk):
            entrants.setdefault(run.team.pk, Entrant(row["team"], run.team)).runs.append(run)
    return sorted(entrants.values(), key=lambda entrant: entrant.name.casefold())


def run_files(viewer: Viewer, entrants: Sequence[Entrant]) -> Iterator[tuple[str, bytes]]:
    """Only insiders get a run's file: a near-perfect run is as good as the gold."""
    for entrant in entrants:
        for run in entrant.runs if viewer.is_insider(entrant.team.pk) else ():
            file = downloads.run(viewer, run)
            team = slugify(entrant.name, allow_unicode=True)[:40] or "team"
            suffix = found[0] if (found := _SUFFIXES.search(file.name.lower())) else ""
            folder = f"runs/{run.board.track.slug}/{run.board.corpus.slug}"
            yield f"{folder}/{team}-{run.pk}{suffix}", file.data


def left_out(viewer: Viewer, standings: Standings, entrants: Sequence[Entrant]) -> dict[str, int]:
    """How many teams and runs the viewer does not get."""
    given = sum(len(each.runs) for each in entrants if viewer.is_insider(each.team.pk))
    return {
        "hidden_teams": standings.team_count - len(entrants),
        "hidden_runs": len(standings.runs) - given,
    }
