"""The verdicts among a board's top runs."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from bakeoff.reports.tables import board_rows
from scoring.document import Document, Row


@dataclass(frozen=True)
class Square:
    """The row's run is "better", "worse" or "alike"."""

    outcome: str
    sentence: str
    link: str


def of_board(
    document: Document, link: Callable[[Row, Row], str]
) -> list[tuple[Row, str, list[Square | None]]]:
    """For each top run: its row, its name, and how it fares against each of the others."""
    differ = document.get("matrix") or []
    runs = _of_matrix(document)
    names = board_rows.labels(runs)
    sentences = {
        "better": _("{first} is better than {second}"),
        "worse": _("{first} is worse than {second}"),
        "alike": _("No clear difference between {first} and {second}"),
    }

    def verdict(at: int, other: int) -> Square | None:
        if at == other:
            return None
        outcome = "alike" if not differ[at][other] else "better" if at < other else "worse"
        sentence = sentences[outcome].format(first=names[at], second=names[other])
        return Square(outcome, sentence, link(runs[at], runs[other]))

    places = range(len(runs) if len(runs) > 1 else 0)
    return [(runs[at], names[at], [verdict(at, other) for other in places]) for at in places]


def _of_matrix(document: Document) -> list[Row]:
    return board_rows.tested(document)[: len(document.get("matrix") or [])]


def disputed(document: Document, other: Document) -> int:
    """How many runs have a verdict in one document of a board that the other does not give."""

    def verdicts(source: Document) -> dict[int, object]:
        ids = (row["id"] for row in _of_matrix(source))
        matrix = dict(zip(ids, source.get("matrix") or [], strict=False))
        return {
            row["id"]: (
                row["group"],
                row["rank_range"],
                row["beats_baseline"],
                matrix.get(row["id"]),
            )
            for row in board_rows.tested(source)
        }

    theirs = verdicts(other)
    return sum(ours != theirs.get(run, ours) for run, ours in verdicts(document).items())
