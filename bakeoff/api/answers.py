"""How answers to the organizers' questions arrive: in JSON, or beside a file in a form."""

from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from bakeoff.domain.writes import in_words
from bakeoff.errors import Invalid


def _as_text(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value) if isinstance(value, int | float) else value


_Text = Annotated[str, BeforeValidator(_as_text, json_schema_input_type=str | bool | float | None)]
Answers = Annotated[
    dict[str, _Text], Field(description="By the questions' slugs. An empty one is taken back.")
]
_ANSWERS: TypeAdapter[dict[str, str]] = TypeAdapter(Answers)


def of_form(pairs: list[str], as_json: str) -> dict[str, str]:
    """From fields that each hold NAME=VALUE, and from one that holds a JSON object."""
    try:
        found = _ANSWERS.validate_json(as_json or "{}")
    except ValidationError:
        raise Invalid(_("“answers” must be a JSON object with a text for each question.")) from None
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise Invalid(_("Write the answer “{text}” as NAME=VALUE.").format(text=in_words(pair)))
        if found.setdefault(name.strip(), value) != value:
            raise Invalid(_("“{name}” is set twice.").format(name=in_words(name)))
    return found
