"""Makes questions for runs of a competition's fact sheet."""

import json
from typing import Any, Literal

from pydantic import ValidationError

from bakeoff.domain import names
from bakeoff.domain.questions.questions import MOST_QUESTIONS
from bakeoff.domain.setup.bundles.codabench.schema import Part
from bakeoff.domain.setup.bundles.codabench.work import Work, new_slug, quoted, short
from bakeoff.domain.setup.bundles.spec import QuestionSpec
from bakeoff.errors import Invalid
from scoring.language import gettext as _

_KINDS = {"text": "text", "select": "choice", "checkbox": "yes-no"}


class _Fact(Part):
    key: str = ""
    title: str = ""
    type: Literal["text", "select", "checkbox"] = "text"
    selection: list[Any] | str = []
    is_required: bool = False
    is_on_leaderboard: bool = False


def translate(work: Work, sheet: Any) -> list[QuestionSpec]:
    """A question that cannot be read is left out, and the report says so."""
    questions: list[QuestionSpec] = []
    taken: set[str] = set()
    with work.optional(_("the fact_sheet")):
        for key, fact in _entries(sheet).items():
            with work.optional(_("the question “{name}”").format(name=short(key))):
                questions.append(_question(key, fact, taken))
    if questions:
        message = _("The fact_sheet became questions for each run: {names}.")
        work.tell(message.format(names=quoted([each.label for each in questions])))
    return questions


def _entries(sheet: Any) -> dict[str, Any]:
    """The sheet is JSON, which some bundles put in quotes."""
    try:
        entries = json.loads(sheet) if isinstance(sheet, str) else sheet or {}
    except (ValueError, RecursionError):
        entries = None
    if not isinstance(entries, dict):
        raise Invalid(_("It should hold each question under its key."))
    if len(entries) > MOST_QUESTIONS:
        raise Invalid(_("A task can have at most {count} questions.").format(count=MOST_QUESTIONS))
    return entries


def _question(key: str, given: Any, taken: set[str]) -> QuestionSpec:
    try:
        fact = _Fact.model_validate(given)
        key = fact.key or key
        return QuestionSpec.model_validate(
            {
                "slug": new_slug(key, "question", taken),
                "label": short(fact.title if names.key(fact.title) else key),
                "kind": _KINDS[fact.type],
                "choices": _choices(fact.selection) if fact.type == "select" else [],
                "required": fact.is_required,
                "shown": fact.is_on_leaderboard,
            }
        )
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        raise Invalid(": ".join([*map(str, problem["loc"][:1]), f"{reason}."])) from None


def _choices(selection: list[Any] | str) -> list[str]:
    """Codabench lists an empty one for no answer."""
    listed = selection.split(",") if isinstance(selection, str) else selection
    found: dict[str, str] = {}
    for text in (short(str(each)) for each in listed if each is not None):
        found.setdefault(names.key(text), text)
    return [text for key, text in found.items() if key]
