"""The choices that a classification task makes."""

import csv
from typing import Any

from pydantic import Field, field_validator

from scoring.kind import Options
from scoring.kinds.classification.classes import Classes, tidy
from scoring.language import gettext_noop


class ClassificationOptions(Options):
    classes: str = Field(
        default="",
        title=gettext_noop("Classes"),
        description=gettext_noop(
            "The allowed labels, with commas between. Left blank, they are those of the training "
            "data and the gold together. Participants can see them."
        ),
    )
    multilabel: bool = Field(
        default=False,
        title=gettext_noop("Several labels"),
        description=gettext_noop("An item has any number of labels, and not exactly one."),
    )
    positive: str = Field(
        default="",
        title=gettext_noop("Positive class"),
        description=gettext_noop("A label whose own precision, recall and F get columns."),
    )

    @field_validator("classes", mode="before")
    @classmethod
    def _read_classes(cls, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return str(Classes(name for each in value if (name := tidy(str(each)))))
        try:
            return str(Classes.parse(text)) if isinstance(text := _as_text(value), str) else text
        except csv.Error as error:
            raise ValueError(error) from None

    @field_validator("positive", mode="before")
    @classmethod
    def _read_positive(cls, value: Any) -> Any:
        return tidy(text) if isinstance(text := _as_text(value), str) else text


def _as_text(value: Any) -> Any:
    """A task file gives the label 1 as a number."""
    return "" if value is None else str(value) if isinstance(value, int | float) else value
