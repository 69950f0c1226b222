"""All that defines how a program scores. These are the options of the kind `program`."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator, model_validator

from scoring.errors import InputError
from scoring.files.records_fields import quoted
from scoring.kind import Metric, Options
from scoring.language import gettext as _
from scoring.programs import requirements
from scoring.programs.outcome import Outcome

MOST_SECONDS = 6 * 3600
MOST_COLUMNS = 50
_LONGEST_NAME = 100
_MOST_DIGITS = 10
#: A site keeps other things beside a score's replicates, under names that begin so.
_RESERVED = re.compile(r"\*|\d+:")
#: Persian words and some emoji hold these.
_JOINERS = dict.fromkeys(map(ord, "\u200c\u200d"))


def is_column_name(name: str) -> bool:
    is_plain = name.isprintable() and name == name.strip() and not _RESERVED.match(name)
    return is_plain and 0 < len(name) <= _LONGEST_NAME


def _name(name: str) -> str:
    if not is_column_name(name):
        message = _(
            "A score's name must be plain text of 1 to {limit} characters, and cannot begin "
            "with “*” or with a number and a colon."
        )
        raise InputError(message.format(limit=_LONGEST_NAME))
    return name


def _line(text: str) -> str:
    line = " ".join(text.split())
    if not line.translate(_JOINERS).isprintable():
        raise InputError(_("It must be plain text, with no control characters."))
    return line


def _lines(text: str) -> str:
    _line(text)
    # A command that was copied from a web page may have spaces that a shell does not know.
    return text.replace("\r\n", "\n").replace("\xa0", " ").strip()


Name = Annotated[str, AfterValidator(_name)]
_Path = Annotated[str, Field(min_length=1, max_length=700), AfterValidator(_lines)]
_Requirement = Annotated[str, AfterValidator(requirements.checked)]
_Package = Annotated[_Requirement, Field(pattern=r"^[A-Za-z0-9._-]+==[A-Za-z0-9.!+_-]+$")]


class Column(BaseModel):
    """A score that boards show. Its fields are those of `Metric`, and two more."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Name
    label: Annotated[str, Field(max_length=100), AfterValidator(_line)] = ""
    description: Annotated[str, Field(max_length=1000), AfterValidator(_line)] = ""
    higher_is_better: bool = True
    ranks: bool = True
    headline: bool = True
    count: bool = False
    digits: Annotated[int, Field(ge=0, le=_MOST_DIGITS)] = 3
    perfect: Annotated[float, Field(allow_inf_nan=False)] | None = None
    #: It is not printed by the program, but worked out from the scores that `of` names.
    computation: Literal["avg", "sum", "min", "max"] | None = None
    of: Annotated[tuple[Name, ...], Field(max_length=MOST_COLUMNS)] = ()

    @model_validator(mode="after")
    def _is_computed_from_others(self) -> Self:
        if bool(self.computation) != bool(self.of) or self.name in self.of:
            raise InputError(_("“computation” goes with “of”, which names other scores."))
        return self

    @property
    def metric(self) -> Metric:
        fields = self.model_dump(exclude={"computation", "of"})
        return Metric(**fields | {"label": self.label or self.name})


class Settings(Options):
    #: The SHA-256 of the program's files as `trees.pack` packs them.
    program: Annotated[str, Field(pattern=r"^(?:[0-9a-f]{64})?$")] = ""
    command: Annotated[str, Field(max_length=4000), AfterValidator(_lines)] = ""
    #: The first ranks. With none, they are those of a first run.
    metrics: Annotated[tuple[Column, ...], Field(max_length=MOST_COLUMNS)] = ()
    items: Literal["lines", "table", "blocks", "records"] | None = None
    #: Names of the files that are never cut.
    whole: Annotated[tuple[_Path, ...], Field(max_length=200)] = ()
    seconds: Annotated[int, Field(ge=1, le=MOST_SECONDS)] = 600
    #: The name of an operator's environment, which takes the place of `requirements`.
    environment: Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9][A-Za-z0-9._-]{0,99})?$")] = ""
    requirements: Annotated[tuple[_Requirement, ...], Field(max_length=500)] = ()
    #: What the requirements were resolved to, as name==version, once they have been.
    packages: Annotated[tuple[_Package, ...], Field(max_length=1000)] | None = None
    log: Literal["organizers", "team"] = "organizers"

    @field_validator("metrics")
    @classmethod
    def _can_be_a_board(cls, columns: tuple[Column, ...]) -> tuple[Column, ...]:
        counts = Counter(column.name for column in columns)
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise InputError(_("List {names} only once.").format(names=quoted(repeated)))
        if columns and not columns[0].ranks:
            raise InputError(_("The first score ranks the runs, so it cannot have “ranks: false”."))
        return columns

    @property
    def definitions(self) -> tuple[Metric, ...]:
        """Its columns, as a kind defines its metrics."""
        return tuple(column.metric for column in self.metrics)

    @property
    def is_settled(self) -> bool:
        """Whether its columns and its packages are known."""
        is_pinned = self.packages is not None or not self.requirements or bool(self.environment)
        return bool(self.metrics) and is_pinned

    def uses(self, variable: str) -> bool:
        return bool(re.search(rf"\$({variable}\b|\{{{variable}\}})", self.command))

    def settled(self, outcome: Outcome, packages: Sequence[str]) -> "Settings":
        """With what it leaves open taken from a call that worked."""
        is_open = self.packages is None and self.requirements and not self.environment
        pinned = tuple(packages) if is_open else self.packages
        columns = self.metrics or found_columns(outcome)
        return self.model_copy(update={"metrics": columns, "packages": pinned})


def found_columns(outcome: Outcome) -> tuple[Column, ...]:
    """A column for each of the first scores that can have one, to 2, 3 or 4 digits as printed."""

    def digits(name: str) -> int:
        unit = outcome.units.get(name)
        # The gold's own score may be printed as 1.0 by a program that rounds nothing.
        fewest = 3 if outcome.scores[name] in (0, 1) else 2
        return max(fewest, min(4, round(-math.log10(unit)))) if unit else 3

    names = [name for name in outcome.scores if is_column_name(name)]
    return tuple(Column(name=name, digits=digits(name)) for name in names[:MOST_COLUMNS])
