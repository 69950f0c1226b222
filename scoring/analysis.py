"""Analysis as plain data, so that any kind's errors can be shown by the same templates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

Value = str | int | float | None
Mark = Literal["good", "bad", "missed"]


@dataclass(frozen=True)
class Table:
    """Rows under headers. An int is shown as a count, a float as a score, None as a dash."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Value]]
    note: str = ""


@dataclass(frozen=True)
class Span:
    """A stretch of text. Spans are joined as they stand, so they carry their own spaces."""

    text: str
    mark: Mark | None = None


@dataclass(frozen=True)
class Passage:
    """One text of an item, such as its gold or one run's output."""

    label: str
    spans: Sequence[Span]


@dataclass(frozen=True)
class Example:
    """One item: its name ("Line 12") and the texts to read side by side."""

    label: str
    passages: Sequence[Passage]


@dataclass(frozen=True)
class Examples:
    """Items with their marks explained."""

    title: str
    items: Sequence[Example]
    legend: Mapping[Mark, str] = field(default_factory=dict)
    note: str = ""


View = Table | Examples
