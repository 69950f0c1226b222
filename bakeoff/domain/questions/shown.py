"""Answers on the boards. They are joined to a ranking when it is read, so none is ever stale."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar, cast

from django.db.models import Q
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import names
from bakeoff.domain.questions import answers
from bakeoff.domain.writes import in_words
from bakeoff.errors import Invalid
from bakeoff.models import Answer, Board, Question
from scoring.document import Asked, Document, Row

D = TypeVar("D", bound=Document)

#: Before a question's short name, it names a filter in an address and a field in a form.
PREFIX = "answer-"


@dataclass(frozen=True)
class Shown:
    """A task's shown questions, with the answers of its teams and of some boards' runs."""

    questions: list[Question]
    #: By the ids of a question, and then of a team or a run.
    values: Mapping[int, Mapping[int, str]]

    @classmethod
    def read(cls, viewer: Viewer, boards: Sequence[Board]) -> "Shown":
        """In two queries at most."""
        questions = list(viewer.task.questions.filter(shown=True))
        wanted = Q(run=None) | Q(run__entry__board__in=boards)
        rows = Answer.objects.filter(wanted, question__in=questions).order_by()
        values: dict[int, dict[int, str]] = defaultdict(dict)
        for question, team, run, value in rows.values_list("question", "team", "run", "value"):
            values[question][team or run] = value
        return cls(questions, values)

    def join(self, document: Document) -> None:
        """Call it once aliases are in place: a row that has one gets no answers."""
        if not self.questions:
            return
        document["questions"] = [described(each) for each in self.questions]
        for row in document["rows"]:
            if row.get("team_id"):
                found = ((each.slug, self._answer(each, row)) for each in self.questions)
                row["answers"] = {slug: value for slug, value in found if value}

    def _answer(self, question: Question, row: Row) -> str:
        """A row of an overall ranking has the answer that all of its runs give."""
        owners = [row["team_id"]] if question.about == Question.About.TEAM else _runs(row)
        given = {self.values[question.pk].get(pk or 0, "") for pk in owners}
        return given.pop() if len(given) == 1 else ""


def described(question: Question) -> Asked:
    return {
        "slug": question.slug,
        "label": question.label,
        "help": question.help,
        "about": question.about,
        "kind": question.kind,
        "choices": question.offered,
    }


def filters_in(query: Mapping[str, object]) -> dict[str, str]:
    """Those of an address, by their questions' short names."""
    keys = (key for key in query if key.startswith(PREFIX) and query[key])
    return {key.removeprefix(PREFIX): str(query[key]) for key in keys}


def filtered(document: D, filters: Mapping[str, str]) -> D:
    """Only the runs that have all these answers, with the ranks and groups of the whole board.

    It goes by what the document shows, so a hidden answer decides nothing.
    """
    if not filters:
        return document
    wanted = {slug: _spelled(document, slug, text) for slug, text in filters.items()}
    keys = {slug: names.key(text) for slug, text in wanted.items()}

    def matches(row: Row) -> bool:
        given = row.get("answers", {})
        return all(slug in given and names.key(given[slug]) == keys[slug] for slug in keys)

    narrowed = document.copy()
    narrowed["rows"] = [row for row in document["rows"] if row["role"] != "run" or matches(row)]
    narrowed["filters"] = wanted
    cast(Document, narrowed).pop("matrix", None)  # It goes by the places of the rows.
    return narrowed


def _spelled(document: Document, slug: str, text: str) -> str:
    for each in document.get("questions", ()):
        if each["slug"] == slug:
            return answers.spelled(Question(kind=each["kind"], choices=each["choices"]), text)
    message = _("This board shows no question “{name}”, so it cannot be filtered by that.")
    raise Invalid(message.format(name=in_words(slug)))


def _runs(row: Row) -> Iterable[int]:
    return [row["id"]] if "id" in row else row["run_ids"].values()  # type: ignore[typeddict-item]
