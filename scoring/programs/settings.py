"""All that defines how a program scores. These are the options of the kind `program`."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from scoring.kind import Metric, Options

MOST_SECONDS = 6 * 3600


class Column(BaseModel):
    """A score that boards show. Its fields are those of `Metric`, and two more."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Annotated[str, Field(min_length=1, max_length=100)]
    label: Annotated[str, Field(max_length=100)] = ""
    description: Annotated[str, Field(max_length=1000)] = ""
    higher_is_better: bool = True
    ranks: bool = True
    headline: bool = True
    count: bool = False
    digits: Annotated[int, Field(ge=0, le=10)] = 3
    perfect: float | None = None
    #: It is not printed by the program, but worked out from the scores that `of` names.
    computation: Literal["avg", "sum", "min", "max"] | None = None
    of: tuple[str, ...] = ()

    @property
    def metric(self) -> Metric:
        fields = self.model_dump(exclude={"computation", "of"})
        return Metric(**fields | {"label": self.label or self.name})


class Settings(Options):
    #: The SHA-256 of the program's files as `trees.pack` packs them.
    program: str = ""
    command: str = ""
    #: The first ranks. With none, they are those of a first run.
    metrics: tuple[Column, ...] = ()
    items: Literal["lines", "table", "blocks", "records"] | None = None
    #: Names of the files that are never cut.
    whole: tuple[str, ...] = ()
    seconds: Annotated[int, Field(ge=1, le=MOST_SECONDS)] = 600
    #: The name of an operator's environment, which takes the place of `requirements`.
    environment: str = ""
    requirements: tuple[str, ...] = ()
    #: What the requirements were resolved to, as name==version, once they have been.
    packages: tuple[str, ...] | None = None
    log: Literal["organizers", "team"] = "organizers"

    @property
    def is_settled(self) -> bool:
        """Whether its columns and its packages are known."""
        is_pinned = self.packages is not None or not self.requirements or bool(self.environment)
        return bool(self.metrics) and is_pinned
