import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff.access import Viewer
from bakeoff.domain.questions import answers
from bakeoff.models import Question, Task, Team
from bakeoff.web.forms.base import RowForm
from bakeoff.web.forms.questions import AnsweringForm
from bakeoff.web.forms.times import WallTimeField, ZonedForm


class TeamForm(AnsweringForm, RowForm):
    model = Team
    names = ["name", "affiliation", "description"]
    help = {"description": _("How your system works, for the results paper. You can add it later.")}

    def __init__(self, task: Task, team: Team | None = None, **kwargs: Any) -> None:
        super().__init__(team, **kwargs)
        self.put(answers.asked(task, Question.About.TEAM))


class DecisionForm(RowForm):
    model = Team
    names = ["status"]

    def __init__(self, team: Team, **kwargs: Any) -> None:
        super().__init__(team, **kwargs)
        self.fields["barred_from"] = forms.ModelMultipleChoiceField(
            team.task.corpora.all(),
            label=_("Barred from"),
            required=False,
            widget=forms.CheckboxSelectMultiple,
            help_text=_(
                "Such as its own institution's corpus. "
                "Its runs there are disqualified until you lift the bar."
            ),
        )
        self.fields["status"].help_text = _("Only an approved team's runs are on the boards.")

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"barred_from": [each.pk for each in self.row.barred_from.all()]}

    def typed(self) -> dict[str, Any]:
        barred_from = [corpus.pk for corpus in self.cleaned_data["barred_from"]]
        return super().typed() | {"barred_from": barred_from}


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
        last = viewer.task.phases.exclude(closes=None).order_by("closes").last()
        super().__init__(initial={"zone": last.zone} if last else {}, **kwargs)
        self.fields["chosen"] = forms.ModelMultipleChoiceField(
            viewer.boards(), label=_("Boards"), widget=forms.CheckboxSelectMultiple
        )

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        data.pop("zone", None)
        return data

    def clean_extra_runs(self) -> int:
        return self.cleaned_data["extra_runs"] or 0


class AdmissionForm(forms.Form):
    """Each ticked box holds teams as ID:STATUS, with the status that the page showed."""

    status = forms.ChoiceField(
        choices=[(x, x) for x in (Team.Status.APPROVED, Team.Status.REJECTED)]
    )
    teams = forms.Field(widget=forms.MultipleHiddenInput)

    def clean_teams(self) -> dict[int, str]:
        ticked = re.findall(r"\b(\d{1,18}):(\w+)", " ".join(self.cleaned_data["teams"]), re.ASCII)
        return {int(pk): status for pk, status in ticked}
