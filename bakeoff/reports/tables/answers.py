"""The answers that a board shows, as columns, and what its filters did, in words."""

import re
from collections.abc import Sequence

from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.fields import Field
from bakeoff.reports.tables.sheet import Cell, Column
from bakeoff.text import is_link
from scoring.document import Asked, Document, Row
from scoring.language import gettext as _

_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?)")


def columns(document: Document) -> list[Field]:
    return [_field(question) for question in document.get("questions", ())]


def cell(kind: str, answer: str) -> Cell:
    """An answer to a question of this kind, in the reader's language."""
    if kind == "yes-no":
        answer = {"yes": _("yes"), "no": _("no")}.get(answer, answer)
    return Cell(answer, url=answer if is_link(answer) else "")


def filter_note(document: Document) -> str:
    if not (filters := document.get("filters")):
        return ""
    listed = "; ".join(
        f"{each['label']}: {cell(each['kind'], filters[each['slug']]).text}"
        for each in document["questions"]
        if each["slug"] in filters
    )
    message = _("Filtered by “{answers}”. Ranks and groups are those of the whole board.")
    return message.format(answers=listed)


def _field(question: Asked) -> Field:
    def answer(row: Row) -> str:
        return row.get("answers", {}).get(question["slug"], "")

    description = _("The team's own answer.")
    column = Column(question["label"], f"{description} {question['help']}".strip(), numeric=False)
    return Field(
        column,
        lambda row: cell(question["kind"], answer(row)),
        f"answer:{question['slug']}",
        lambda row: _order(question["choices"], answer(row)) if answer(row) else None,
    ).but(prose=True)


def _order(choices: Sequence[str], answer: str) -> tuple[int, list[float | str]]:
    """Choices in the organizers' order, and in a text its numbers by size: 7B before 13B."""
    parts = _NUMBER.split(board_rows.folded(answer))
    place = choices.index(answer) if answer in choices else len(choices)
    return place, [float(part) if at % 2 else part for at, part in enumerate(parts)]
