"""The task file's format. docs/task-file.md describes it."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, Literal, Self

import yaml
from django.core.exceptions import ValidationError as FieldError
from django.utils.translation import gettext as _
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_serializer,
    model_validator,
)

from bakeoff import zones
from bakeoff.domain.names import require_visible
from bakeoff.domain.questions.questions import MOST_QUESTIONS, checked_choices
from bakeoff.domain.setup.bundles import plain
from bakeoff.errors import Invalid
from bakeoff.models import Subtask
from bakeoff.models.attachment import web_address
from bakeoff.models.phase import MOST_RUNS
from scoring.files.file import printable

#: The newest. An export that needs none of `exporting._FORMAT_2` is of format 1.
FORMAT = 2
TASK_FILE = "task.yaml"
#: An optional file beside it: the SHA-256 digests of the gold files that have been released.
RELEASED_GOLD = "released-gold.txt"
#: As a program's `items`, it takes back those of its metadata. A null would say nothing.
NO_ITEMS = "none"
_LONGEST_SLUG = 50
_SCORING = {"kind", "program", "options", "metric", "significance"}
_ZONES = {"UTC": "Z", "AoE": "-12:00"}


def _instant(value: object) -> datetime:
    """ISO 8601 with an offset, "UTC" or "AoE". A bare number is never taken for a timestamp."""
    text = re.sub(r"(?<!\s)\s*(UTC|AoE)$", lambda zone: _ZONES[zone[1]], str(value).strip())
    with suppress(ValueError):
        instant = datetime.fromisoformat(text)
        if instant.tzinfo and 1970 < instant.year < 9000:
            return instant
    raise ValueError(_("give the time with its zone, as in 2027-03-08T23:59:00-12:00"))


def _slug(text: str) -> str:
    if found := re.search(r"[^-a-zA-Z0-9_]", text):
        message = _("a slug cannot hold “{character}”. Use a–z, A–Z, 0–9, “-” and “_”")
        raise ValueError(message.format(character=printable(found[0])))
    if not 0 < len(text) <= _LONGEST_SLUG:
        raise ValueError(_("a slug needs 1 to {count} characters").format(count=_LONGEST_SLUG))
    return text


def _link(text: str) -> str:
    try:
        web_address(text)
    except FieldError:
        raise ValueError(_("give a whole address that begins with https:// or http://")) from None
    return text


def _listed(value: object) -> object:
    return value if isinstance(value, list) else [value]


Instant = Annotated[datetime, BeforeValidator(_instant)]
Paths = Annotated[
    list[str],
    Field(min_length=1, max_length=50),
    BeforeValidator(_listed, json_schema_input_type=str | list[str]),
]
Slug = Annotated[str, AfterValidator(_slug)]
Count = Annotated[int, Field(ge=0, le=MOST_RUNS)]
FieldName = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00]*$")]


class _Spec(BaseModel):
    model_config = ConfigDict(extra="forbid")


class PageSpec(_Spec):
    slug: Slug
    title: str
    file: str


class TrackSpec(_Spec):
    slug: Slug
    kind: Literal["closed", "open"]
    name: str = ""
    rules: str = ""


class QuestionSpec(_Spec):
    slug: Slug
    label: Annotated[str, Field(max_length=100)]
    help: Annotated[str, Field(max_length=500)] = ""
    about: Literal["team", "run"] = "run"
    #: Left out, it goes by whether there are choices.
    kind: Literal["text", "choice", "yes-no"] | None = None
    choices: list[str] = []
    required: bool = False
    shown: bool = False

    @model_validator(mode="after")
    def _can_be_asked(self) -> Self:
        self.kind = self.kind or ("choice" if self.choices else "text")
        try:
            require_visible(self.label)
            checked_choices(self.kind, self.choices)
        except Invalid as error:
            raise ValueError(str(error).rstrip(".。")) from None
        return self


class SubtaskSpec(_Spec):
    slug: Slug
    name: str = ""
    kind: str
    program: str | None = None
    options: dict[str, Any] = {}
    metric: str | None = None
    significance: str | None = None


class AttachmentSpec(_Spec):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    file: str | None = None
    url: Annotated[str, Field(max_length=2000), AfterValidator(_link)] | None = None

    @model_validator(mode="after")
    def _is_file_or_link(self) -> Self:
        if bool(self.file) == bool(self.url):
            raise ValueError(_("give an attachment either a “file” or a “url”"))
        return self


class CorpusSpec(_Spec):
    slug: Slug
    subtask: str | None = None
    name: str = ""
    description: str = ""
    licence: str = ""
    training: str | None = None
    fields: dict[Literal["id", "input", "gold", "run"], FieldName] | None = None
    options: dict[str, Any] | None = None
    pattern: str | None = None
    overall: bool | None = None
    attachments: list[AttachmentSpec] | None = None

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        names = Counter(each.name for each in self.attachments or ())
        if twice := [name for name, count in names.items() if count > 1]:
            raise ValueError(_("two attachments are called “{name}”").format(name=twice[0]))
        return self


class DataSpec(_Spec):
    input: str | None = None
    gold: Paths
    fields: dict[Literal["id", "input", "gold", "run"], FieldName] | None = None
    categories: str | None = None
    baseline: str | None = None
    topline: str | None = None
    input_as_given: bool | None = None

    @model_validator(mode="after")
    def _has_what_it_offers(self) -> Self:
        if self.input_as_given and not self.input:
            raise ValueError(_("“input_as_given” needs an “input”"))
        return self

    @field_serializer("gold")
    def _alone_if_single(self, gold: list[str]) -> str | list[str]:
        return gold[0] if len(gold) == 1 else gold


class PhaseSpec(_Spec):
    slug: Slug
    name: str = ""
    opens: Instant | None = None
    closes: Instant | None = None
    results: Literal["public", "team", "organizers"] = "public"
    anonymous: bool = False
    primary: Literal["latest", "best"] | None = None
    runs_total: Count | None = None
    runs_per_day: Count | None = None
    post_evaluation: bool = True
    gold_released: bool | None = None
    data: dict[str, DataSpec] = {}

    @property
    def zone(self) -> str:
        """The one in which its deadline is written."""
        instant = self.closes or self.opens
        return zones.name_of(instant) if instant else "UTC"


class TaskSpec(_Spec):
    format: Annotated[int, Field(ge=1, le=FORMAT)] = 1
    slug: Slug
    title: str
    kind: str | None = None
    program: str | None = None
    description: str = ""
    options: dict[str, Any] | None = None
    metric: str | None = None
    significance: str | None = None
    registration: Literal["open", "approval"] = "open"
    published: bool = True
    require_verified_email: bool | None = None
    unlisted: bool | None = None
    organizers: list[str] = []
    pages: list[PageSpec] = []
    images: list[str] | None = None
    questions: Annotated[list[QuestionSpec], Field(max_length=MOST_QUESTIONS)] | None = None
    subtasks: Annotated[list[SubtaskSpec], Field(min_length=1)] | None = None
    tracks: list[TrackSpec]
    corpora: list[CorpusSpec]
    phases: list[PhaseSpec]

    @property
    def each_subtask(self) -> list[SubtaskSpec]:
        """Its subtasks, or the one that its own kind makes."""
        scoring = self.model_dump(include=_SCORING, exclude_none=True)
        return self.subtasks or [SubtaskSpec(slug=Subtask.MAIN, **scoring)]

    @model_validator(mode="after")
    def _is_scored_one_way(self) -> Self:
        own = sorted(name for name in _SCORING if getattr(self, name) is not None)
        if self.subtasks and own:
            message = _("a task with subtasks has no “{name}” of its own. Give it to a subtask")
            raise ValueError(message.format(name=own[0]))
        if not self.subtasks and self.kind is None:
            raise ValueError(_("give the task a “kind”, or “subtasks”"))
        known = [each.slug for each in self.each_subtask]
        for corpus in self.corpora:
            if corpus.subtask not in known and (corpus.subtask or known[1:]):
                message = _("the corpus “{slug}” needs a “subtask”, one of: {known}")
                raise ValueError(message.format(slug=corpus.slug, known=", ".join(known)))
        return self

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        asked = self.questions or []
        for parts in (self.pages, asked, self.each_subtask, self.tracks, self.corpora, self.phases):
            slugs = Counter(part.slug for part in parts)
            if twice := [slug for slug, count in slugs.items() if count > 1]:
                raise ValueError(_("the slug “{slug}” is used twice").format(slug=twice[0]))
        corpora = {corpus.slug for corpus in self.corpora}
        if unknown := [slug for phase in self.phases for slug in phase.data if slug not in corpora]:
            raise ValueError(_("“{slug}” has data but is not a corpus").format(slug=unknown[0]))
        return self


def parse(source: str) -> TaskSpec:
    """Read a task file. A refusal names the line."""
    try:
        root = yaml.compose(source, yaml.SafeLoader)
        described = TaskSpec.model_validate(plain.settings(root))
    except yaml.MarkedYAMLError as error:
        message = _("This is not valid YAML: {problem}.").format(problem=error.problem)
        raise plain.refusal(error.problem_mark.line if error.problem_mark else 0, message) from None
    except (yaml.YAMLError, RecursionError):
        raise plain.refusal(0, _("This is not valid YAML. Save it as plain UTF-8 text.")) from None
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = _("there is no such setting")
        place = ".".join(map(str, problem["loc"]))
        raise plain.refusal(
            _line(root, problem["loc"]), f"{place}: {reason}.".lstrip(": ")
        ) from None
    # Options are stored, and go to a kind's own code, so aliases may not swell them.
    holders = [described, *(described.subtasks or ()), *described.corpora]
    room = 10 * len(source)
    for holder in holders:
        if (room := room - len(str(getattr(holder, "options", None) or ""))) < 0:
            raise plain.too_much(_line(root, ("options",)))
    return described


def _line(node: Any, path: tuple[int | str, ...]) -> int:
    for step in path:
        if isinstance(node, yaml.MappingNode):
            node = next((item for key, item in node.value if key.value == step), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
    return node.start_mark.line
