"""Uploading a scoring program, trying it, and choosing how it is used."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.setup import trying, wording
from bakeoff.models import StoredFile, Subtask, TestSet
from bakeoff.web.forms.base import EditForm, FileField, FilesField
from scoring.programs.outcome import Outcome
from scoring.programs.settings import MOST_COLUMNS, MOST_SECONDS, found_columns

_PLACES = {"main": _("At first sight"), "more": _("Among the further columns"), "": _("Nowhere")}
_DIRECTIONS = {"higher": _("Higher"), "lower": _("Lower")}
_CELLS = ("name", "place", "label", "digits", "better", "tested")


class ProgramForm(forms.Form):
    file = FileField(
        label=_("Program"),
        help_text=_(
            "A zip of your scorer, or a single script. It may hold a metadata.yaml with its "
            "command, and a requirements.txt with the packages that it needs."
        ),
    )


class _LinesField(forms.CharField):
    """A list, typed one a line."""

    widget = forms.Textarea({"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [each.strip() for each in super().clean(value).splitlines() if each.strip()]


class _CallForm(forms.Form):
    """The settings that `trying.CALL` names."""

    command = forms.CharField(
        label=_("Command"),
        max_length=4000,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "class": "code"}),
        help_text=_(
            "For example: python3 $program/score.py $gold $run. For many files, $hidden and "
            "$predictions are the gold's and the run's folders. Print each score as “name: 0.5”, "
            "or write $output/scores.json."
        ),
    )
    items = forms.TypedChoiceField(
        label=_("An item is"),
        required=False,
        choices=wording.ITEMS,
        empty_value=None,
        help_text=_(
            "With this, runs get intervals, groups and categories, for 20 more calls each."
        ),
    )
    whole = _LinesField(
        label=_("Whole files"),
        required=False,
        help_text=_("The names of files that hold no items, such as a list of labels. One a line."),
    )
    seconds = forms.IntegerField(
        label=_("Time limit in seconds"), min_value=1, max_value=MOST_SECONDS
    )
    environment = forms.CharField(
        label=_("Environment"),
        required=False,
        max_length=100,
        help_text=_("One that this site's operator provides, in place of requirements.txt."),
    )

    def call(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in trying.CALL}


class TrialForm(_CallForm):
    test_set = forms.TypedChoiceField(label=_("Test set"), coerce=int)
    file = FilesField(
        label=_("Sample run"),
        required=False,
        help_text=_("What a team would send: one file, several, or a zip."),
    )
    sample = forms.TypedChoiceField(label=_("With no file, try"), required=False, coerce=int)

    def __init__(
        self, test_sets: Sequence[TestSet], samples: Sequence[StoredFile], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._test_sets = {each.pk: each for each in test_sets}
        self._samples = {each.pk: each for each in samples}
        choices: dict[str, list[tuple[Any, str]]] = {
            "test_set": [(each.pk, str(each)) for each in test_sets],
            "sample": [("", gettext("The gold itself")), *((x.pk, x.name) for x in samples)],
        }
        for name, listed in choices.items():
            self.fields[name].choices = listed  # type: ignore[attr-defined]
        self.order_fields(["command", "test_set", "file", "sample"])

    def trial(self) -> dict[str, Any]:
        """What was typed, as `trying.start` takes it."""
        data = self.cleaned_data
        sample = data["file"] or self._samples.get(data["sample"])
        return {
            "test_set": self._test_sets[data["test_set"]],
            "sample": sample,
            "call": self.call(),
        }


class UseForm(EditForm, _CallForm):
    """A row for each score. The rows carry their names, as a trial may find others meanwhile."""

    log = forms.ChoiceField(
        label=_("Who sees the log"),
        choices=wording.LOG,
        help_text=_(
            "The log is all that the program prints, which may quote the gold and hidden scores."
        ),
    )

    def __init__(
        self, subtask: Subtask, options: Mapping[str, Any], outcome: Outcome, **kwargs: Any
    ) -> None:
        super().__init__(subtask, initial=dict(options), **kwargs)
        self._options, self._scores = options, outcome.scores
        listed = {each["name"]: each for each in options["metrics"]}
        found = {each.name: each.model_dump(mode="json") for each in found_columns(outcome)}
        self._columns = listed | {name: x for name, x in found.items() if name not in listed}
        shown = listed if any(map(self._is_found, listed)) or not found else found
        if self.is_bound:
            sent = (self.data.get(f"name-{at}") for at in range(2 * MOST_COLUMNS))
            self._names = [name for name in sent if name]
        else:
            self._names = list(self._columns)
        self._own = list(self.fields)
        for at, name in enumerate(self._names):
            self._add_row(at, name, is_shown=name in shown)
        self.fields["ranks"] = forms.ChoiceField(
            choices=[(name, name) for name in self._names],
            required=bool(self._names),
            # If the score that ranked is gone, no other takes its place unasked.
            initial=next(filter(self._is_found, list(shown)[:1]), None),
        )

    def stored(self) -> dict[str, Any]:
        return {name: self.row.intended.options[name] for name in (*trying.CALL, "log")}

    def in_words(self, name: str, value: Any) -> str:
        return super().in_words(name, ", ".join(value) if name == "whole" else value)

    def _is_found(self, name: str) -> bool:
        needs = self._columns.get(name, {}).get("of") or [name]
        return not self._scores or name in self._scores or self._scores.keys() >= set(needs)

    def _add_row(self, at: int, name: str, *, is_shown: bool) -> None:
        column = self._columns.get(name, {})
        place = "main" if column.get("headline") else "more"
        fields = {
            "name": forms.CharField(initial=name, widget=forms.HiddenInput),
            "place": forms.ChoiceField(
                label=_("Shown"), choices=_PLACES, required=False, initial=place * is_shown
            ),
            "label": forms.CharField(
                label=_("Label"), max_length=100, required=False, initial=column.get("label")
            ),
            "digits": forms.IntegerField(
                label=_("Decimals"), min_value=0, max_value=10, initial=column.get("digits")
            ),
            "better": forms.ChoiceField(
                label=_("Better is"),
                choices=_DIRECTIONS,
                initial="higher" if column.get("higher_is_better") else "lower",
            ),
            "tested": forms.BooleanField(
                label=_("Interval"), required=False, initial=column.get("ranks")
            ),
        }
        fields["label"].widget.attrs["placeholder"] = name
        for cell, field in fields.items():
            if field.label:
                field.widget.attrs["aria-label"] = f"{field.label}: {name}"
            self.fields[f"{cell}-{at}"] = field

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "score": self._scores.get(name),
                "is_missing": not self._is_found(name),
                "cells": {cell: self[f"{cell}-{at}"] for cell in _CELLS},
            }
            for at, name in enumerate(self._names)
        ]

    def others(self) -> list[tuple[forms.BoundField, Any]]:
        """The fields outside the table, as forms/fields.html takes them."""
        return [(self[name], self[name].errors) for name in self._own]

    def options(self) -> dict[str, Any]:
        """What was typed, as `programs.adopt` takes it. The score that ranks is always shown."""
        columns: list[dict[str, Any]] = []
        for at, name in enumerate(self._names):
            typed = {cell: self.cleaned_data[f"{cell}-{at}"] for cell in _CELLS}
            column = self._columns.get(name, {"name": name}) | {
                "label": typed["label"],
                "digits": typed["digits"],
                "higher_is_better": typed["better"] == "higher",
                "ranks": typed["tested"],
                "headline": typed["place"] != "more",
            }
            if name == self.cleaned_data["ranks"]:
                columns.insert(0, column | {"ranks": True})
            elif typed["place"]:
                columns.append(column)
        return {**self._options, **self.call(), "metrics": columns, "log": self.cleaned_data["log"]}
