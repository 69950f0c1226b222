"""A task's teams as a table, for its organizers."""

from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Count

from bakeoff.access import Viewer
from bakeoff.domain.loads import tables
from bakeoff.domain.questions import answers
from bakeoff.models import Question, Team
from bakeoff.reports.exports import spreadsheet
from bakeoff.reports.tables.sheet import Band, Cell, Line, Sheet, words
from scoring import File

_CONTACTS = ("members", "emails")


def download(viewer: Viewer) -> File:
    return File(f"{viewer.task.slug}-teams.csv", teams(viewer, contacts=True).encode())


def teams(viewer: Viewer, *, contacts: bool) -> str:
    """As CSV. Scripts and loads read it, so its headings and its values are not translated."""
    viewer.require_organizer()
    rows = viewer.task.teams.annotate(count=Count("entries__submissions")).order_by("pk")
    listed = list(rows.prefetch_related("memberships__user"))
    asked, given = answers.asked(viewer.task, Question.About.TEAM), answers.of_each(listed)
    columns = ["team", "affiliation", "status", *(_CONTACTS * contacts), "runs", "registered"]
    columns += [*map(tables.column_of, asked), "description", "id"]
    cells = (_cells(x) | {"runs": x.count} | answered(asked, given[x.pk]) for x in listed)
    return as_csv(columns, cells)


def answered(asked: Iterable[Question], given: Mapping[str, str]) -> dict[str, object]:
    return {tables.column_of(each): given.get(each.slug, "") for each in asked}


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    lines = [Line([_cell(row[name]) for name in columns]) for row in rows]
    return spreadsheet.table(Sheet("", "", [*map(words, columns)], [Band(lines)]))


def _cell(value: object) -> Cell:
    return Cell(value=value) if isinstance(value, int | float) else Cell(str(value or ""))


def _cells(team: Team) -> dict[str, object]:
    members = [each.user for each in team.memberships.all()]
    return {
        "team": team.name,
        "affiliation": team.affiliation,
        "status": team.status,
        "members": ", ".join(each.username for each in members),
        "emails": ", ".join(each.email for each in members if each.email),
        "registered": team.created_at.date(),
        "description": team.description,
        "id": team.pk,
    }
