from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff.access import Viewer
from bakeoff.models import Team
from bakeoff.web.forms.base import RowForm, WallTimeField, ZonedForm


class TeamForm(RowForm):
    model = Team
    names = ["name", "affiliation", "description"]
    help = {"description": _("How your system works, for the results paper. You can add it later.")}


class DecisionForm(RowForm):
    model = Team
    names = ["status"]

    def __init__(self, team: Team, **kwargs: Any) -> None:
        super().__init__(team, initial={"barred_from": team.barred_from.all()}, **kwargs)
        self.fields["barred_from"] = forms.ModelMultipleChoiceField(
            team.task.corpora.all(),
            label=_("Barred from"),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text=_("Such as its own institution's corpus. Its runs there are disqualified."),
        )


class GrantForm(ZonedForm):
    extra_runs = forms.IntegerField(
        label=_("More runs"),
        min_value=0,
        max_value=10_000,
        required=False,
        help_text=_("Added to both the total and the daily quota of each board."),
    )
    until = WallTimeField(label=_("New deadline"), required=False)
    field_order = ["extra_runs", "until", "zone"]

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["chosen"] = forms.ModelMultipleChoiceField(
            viewer.boards(), label=_("Boards"), widget=forms.CheckboxSelectMultiple
        )

    def clean_extra_runs(self) -> int:
        return self.cleaned_data["extra_runs"] or 0
