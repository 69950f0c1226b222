"""A phase's dates and quotas, and what it releases."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff import zones
from bakeoff.domain import files
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import parts
from bakeoff.errors import Conflict
from bakeoff.models import Phase
from bakeoff.models.phase import MOST_RUNS
from bakeoff.web.forms.base import RowForm
from bakeoff.web.forms.tasks import SLUG
from bakeoff.web.forms.times import WallTimeField, ZonedForm, wall_time

_TIMES = ("opens", "closes")
_QUOTAS = ("runs_total", "runs_per_day")
_NO_LIMIT = _("For each team and board. Leave it empty for no limit.")


class PhaseForm(RowForm, ZonedForm):
    """Who sees results is asked of a new phase only. Later it belongs to the release page."""

    model = Phase
    names = ["name", "slug", *_TIMES, "zone", *_QUOTAS, "results", "primary"]
    help = {"slug": SLUG} | dict.fromkeys(_QUOTAS, _NO_LIMIT)

    opens = WallTimeField(label=_("Opens"), required=False, help_text=_("Empty: from the start."))
    closes = WallTimeField(label=_("Closes"), required=False, help_text=_("Empty: never."))
    primary = forms.ChoiceField(
        label=_("Default primary run"),
        required=False,
        choices=[("", _("The latest in a blind phase, else the best")), *Phase.Primary.choices],
        help_text=_("Which run counts for a team that picks none. It is fixed at the deadline."),
    )

    def __init__(self, row: Phase | None = None, **kwargs: Any) -> None:
        self.names = [name for name in self.names if not (row and name == "results")]
        super().__init__(row, **kwargs)
        self.fields["zone"].help_text = _(
            "The zone in which you typed the times above. Everyone is shown them in it."
        )
        for name in _QUOTAS:
            self.fields[name].widget.attrs["max"] = MOST_RUNS
        if row and row.is_frozen:
            for name in parts.FROZEN_SETTINGS:
                self.fields[name].help_text = _("The results are frozen, so this cannot change.")

    def for_display(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return dict(values) | {name: wall_time(values[name], values["zone"]) for name in _TIMES}

    def in_words(self, name: str, value: Any) -> str:
        if name in _TIMES and value:
            return zones.spell(value, self.row.zone, seconds=True)
        return super().in_words(name, value)

    def clean(self) -> dict[str, Any]:
        """A time that was left as it was shown stays the very instant that it was."""
        data = self.cleaned_data
        for name in _TIMES if self.row and data.get("zone") == self.row.zone else ():
            if name in data and data[name] == self.initial[name]:
                data[name] = getattr(self.row, name)
        return super().clean()


class ReleaseForm(RowForm):
    """Releasing gold that could still be misused takes a second tick."""

    model = Phase
    names = ["results", "anonymous", "gold_released", "post_evaluation"]
    help = {
        "anonymous": _("Others see aliases in place of team names, run names and descriptions."),
        "gold_released": _(
            "Whoever has accepted a corpus's licence can download its gold and read error analyses."
        ),
        "post_evaluation": _("Once results are frozen, later runs are scored and shown apart."),
    }

    def require_warned(self) -> None:
        """Call it under the lock. The tick's value names the very warnings that it accepts."""
        self.reload()
        warnings = " ".join(release.gold_warnings(self.row))
        accepted = files.digest(warnings.encode())
        if (
            warnings
            and self.cleaned_data["gold_released"]
            and self.data.get("regardless") != accepted
        ):
            self.fields["regardless"] = forms.BooleanField(
                label=_("Release the gold all the same"),
                required=False,
                widget=forms.CheckboxInput({"value": accepted}, check_test=lambda _value: False),
            )
            self.order_fields(["results", "anonymous", "gold_released", "regardless"])
            message = _(
                "Nothing was changed yet. {warnings} "
                "To go on, tick “Release the gold all the same”."
            )
            raise Conflict(message.format(warnings=warnings))
