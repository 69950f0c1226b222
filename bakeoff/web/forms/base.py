"""How forms are built and drawn."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from typing import Any, ClassVar
from zoneinfo import ZoneInfo, available_timezones

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.forms.renderers import TemplatesSetting
from django.utils.translation import gettext_lazy as _

from bakeoff.domain import files
from bakeoff.errors import TooLarge
from scoring import File

_ANYWHERE_ON_EARTH = "AoE"

MARKDOWN = _("You can use Markdown.")


class Renderer(TemplatesSetting):
    form_template_name = "forms/fields.html"


class RowForm(forms.Form):
    """A form with some of a model's fields. Unlike a ModelForm, it leaves the row untouched."""

    model: ClassVar[type[Model]]
    names: ClassVar[Sequence[str]]
    help: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, row: Model | None = None, **kwargs: Any) -> None:
        known = forms.model_to_dict(row, self.names) if row else {}
        super().__init__(initial=known | kwargs.pop("initial", {}), **kwargs)
        own = forms.fields_for_model(self.model, list(self.names), help_texts=dict(self.help))
        self.fields = {name: self.fields.pop(name, None) or own[name] for name in own} | self.fields
        for field in self.fields.values():
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 5


class FileField(forms.FileField):
    """Cleans to a `scoring.File`. What the bytes hold, emptiness included, is the domain's call."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(allow_empty_file=True, **kwargs)

    def clean(self, data: Any, initial: Any = None) -> File | None:
        upload: UploadedFile | None = super().clean(data, initial)
        try:
            return files.receive(upload) if upload else None
        except TooLarge as error:
            raise forms.ValidationError(str(error)) from None


class WallTimeField(forms.DateTimeField):
    """A date and time. Unless it is typed with an offset, `ZonedForm` gives it its zone."""

    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")

    def to_python(self, value: Any) -> datetime | None:
        parsed = super().to_python(value)
        if parsed and not 1970 < parsed.year < 9000:
            raise forms.ValidationError(self.error_messages["invalid"])
        has_offset = re.search(r":\d\d(\.\d+)?\s*(Z|[-+][\d:]+)\s*$", str(value))
        return parsed if parsed is None or has_offset else parsed.replace(tzinfo=None)


@cache
def _zone_choices() -> list[tuple[str, Any]]:
    places = sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return [
        ("UTC", "UTC"),
        (_ANYWHERE_ON_EARTH, _("Anywhere on Earth (UTC−12)")),
        *((name, name.replace("_", " ")) for name in places),
    ]


class ZonedForm(forms.Form):
    """Turns each `WallTimeField` into an exact instant, by the zone chosen beside them."""

    zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zone_choices,
        initial="UTC",
        help_text=_("The zone in which you typed the times above."),
    )

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.pop("zone", "UTC")
        zone = timezone(timedelta(hours=-12)) if name == _ANYWHERE_ON_EARTH else ZoneInfo(name)
        for key, field in self.fields.items():
            typed = self.cleaned_data.get(key)
            if isinstance(field, WallTimeField) and typed and typed.tzinfo is None:
                self._place(key, zone)
        return self.cleaned_data

    def _place(self, key: str, zone: tzinfo) -> None:
        local: datetime = self.cleaned_data[key].replace(tzinfo=zone)
        if local.utcoffset() == local.replace(fold=1).utcoffset():
            self.cleaned_data[key] = local.astimezone(UTC)
        else:
            self.add_error(key, _("The clocks change at that time in this zone. Give it in UTC."))
