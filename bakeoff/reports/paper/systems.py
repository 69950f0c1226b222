"""What teams said of their systems, and their runs' files, as far as the viewer may have them."""

import re
from dataclasses import dataclass, field

from django.db.models import F
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.models import Submission
from bakeoff.reports.tables.overview import Standings, boards

_SUFFIXES = re.compile(r"(\.[a-z0-9]{1,6}){1,2}$")


@dataclass(frozen=True)
class Entrant:
    """A team, by the name that its boards show."""

    name: str
    affiliation: str
    description: str
    #: Each declaration of resources, with the boards that it was made for.
    resources: dict[str, list[str]] = field(default_factory=dict)
    #: The digests of its primary runs' files, by their paths in the download.
    files: dict[str, str] = field(default_factory=dict)


def read(viewer: Viewer, standings: Standings) -> list[Entrant]:
    """The teams whose names the viewer may see, in alphabetical order."""
    rows = Submission.objects.filter(pk__in=[row["id"] for row in standings.runs]).values(
        "pk",
        "resources",
        team=F("entry__team"),
        affiliation=F("entry__team__affiliation"),
        description=F("entry__team__description"),
        file_name=F("file__name"),
        sha256=F("file__sha256"),
    )
    stored = {run["pk"]: run for run in rows}
    entrants: dict[int, Entrant] = {}
    for ranked in standings.boards:
        board, board_name = ranked.board, boards.name(ranked.board)
        for row in ranked.runs:
            run = stored[row["id"]]
            if not viewer.sees_names(standings.phase, run["team"]):
                continue
            entrant = Entrant(row["team"], run["affiliation"], run["description"])
            entrant = entrants.setdefault(run["team"], entrant)
            if run["resources"] or not ranked.place.track.is_closed:
                declared = run["resources"] or _("None declared.")
                entrant.resources.setdefault(declared, []).append(board_name)
            if viewer.is_insider(run["team"]):  # A near-perfect run is as good as the gold.
                name = _file_name(entrant, run["pk"], run["file_name"])
                entrant.files[f"runs/{board.track.slug}/{board.corpus.slug}/{name}"] = run["sha256"]
    return sorted(entrants.values(), key=lambda entrant: entrant.name.casefold())


def _file_name(entrant: Entrant, run: int, sent_as: str) -> str:
    team = slugify(entrant.name, allow_unicode=True)[:40] or "team"
    suffix = found[0] if (found := _SUFFIXES.search(sent_as.lower())) else ""
    return f"{team}-{run}{suffix}"
