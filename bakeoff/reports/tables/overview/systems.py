"""The table of systems: what teams answered about themselves and their primary runs."""

from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from bakeoff.reports.tables import answers
from bakeoff.reports.tables.overview import boards
from bakeoff.reports.tables.overview.standings import Standings
from bakeoff.reports.tables.sheet import BLANK, Band, Cell, Line, Sheet, words
from scoring.document import Row


@dataclass
class _System:
    """A team's primary runs that have the same answers."""

    row: Row
    boards: list[str] = field(default_factory=list)


def table(standings: Standings, limit: int | None = None) -> Sheet:
    """`limit` keeps only so many of each board's best runs. A team under an alias has no row."""
    teams: dict[int | None, dict[tuple[object, ...], _System]] = {}
    for ranked in standings.boards:
        for row in ranked.runs[:limit]:
            if "answers" in row:
                systems = teams.setdefault(row["team_id"], {})
                system = systems.setdefault(tuple(row["answers"].items()), _System(row))
                system.boards.append(boards.name(ranked.board))
    asked = boards.apart(answers.columns(standings.leading.document), {_("Team"), _("Boards")})
    columns = list(asked)
    lines = [
        Line(
            [
                Cell(each.row["team"]),
                Cell(", ".join(each.boards)) if len(systems) > 1 else BLANK,
                *(column.cell(each.row) for column in columns),
            ]
        )
        for systems in teams.values()
        for each in systems.values()
        if each.row["answers"]
    ]
    return Sheet(
        "systems",
        _("The teams' answers"),
        [words(_("Team")), words(_("Boards")), *(each.column for each in columns)],
        [Band(sorted(lines, key=lambda line: line.cells[0].text.casefold()))],
        _(
            "As the teams gave them, for their primary runs. Where a team's answers differ between "
            "boards, each row names its boards."
        ),
    )
