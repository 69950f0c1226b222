"""Times that are typed as a clock on the wall shows them, beside their zone."""

import re
from datetime import UTC, datetime, tzinfo
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff import zones


class WallTimeField(forms.DateTimeField):
    """A date and time. Unless it is typed with an offset, `ZonedForm` gives it its zone."""

    widget = forms.DateTimeInput({"type": "datetime-local", "step": 1}, "%Y-%m-%dT%H:%M:%S")

    def to_python(self, value: Any) -> datetime | None:
        parsed = super().to_python(value)
        if parsed and not 1970 < parsed.year < 9000:
            raise forms.ValidationError(self.error_messages["invalid"])
        has_offset = re.search(r":\d\d(\.\d+)?\s*(Z|[-+][\d:]+)\s*$", str(value))
        return parsed if parsed is None or has_offset else parsed.replace(tzinfo=None)


def wall_time(instant: datetime | None, zone: str) -> datetime | None:
    return instant and instant.astimezone(zones.named(zone)).replace(tzinfo=None, microsecond=0)


@cache
def _zone_choices() -> list[tuple[str, Any]]:
    places = sorted(name for name in available_timezones() if "/" in name and "Etc/" not in name)
    return [
        ("UTC", "UTC"),
        (zones.ANYWHERE_ON_EARTH, _("Anywhere on Earth (UTC−12)")),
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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own, field = self.initial.get("zone", "UTC"), self.fields["zone"]
        if isinstance(field, forms.ChoiceField) and not field.valid_value(own):
            field.choices = [(own, own), *_zone_choices()]  # A task file's offset.

    def clean(self) -> dict[str, Any]:
        zone = zones.named(self.cleaned_data.get("zone", "UTC"))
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
