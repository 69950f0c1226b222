from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.notices.letters import Audience
from bakeoff.models import Letter, Team, Topic, User
from bakeoff.web.forms.base import MARKDOWN, RowForm


class TopicsForm(forms.Form):
    """Only the boxes that were changed count, so a page left open undoes no later opting out."""

    wanted = forms.MultipleChoiceField(
        label=_("Tell me of these"), required=False, widget=forms.CheckboxSelectMultiple
    )
    shown_off = forms.MultipleChoiceField(
        choices=Topic.choices, required=False, widget=forms.MultipleHiddenInput
    )

    def __init__(self, user: User, **kwargs: Any) -> None:
        organizes = access.may_create_tasks(user) or user.organized_tasks.exists()
        self.topics = [each for each in Topic if organizes or each != Topic.WAITING]
        wanted = [each for each in self.topics if each not in user.muted]
        super().__init__(initial={"wanted": wanted, "shown_off": user.muted}, **kwargs)
        self.fields["wanted"].choices = [(each.value, each.label) for each in self.topics]  # type: ignore[attr-defined]

    def changes(self) -> dict[str, set[str]]:
        wanted, shown_off = (set(self.cleaned_data[name]) for name in ("wanted", "shown_off"))
        return {"mute": {*self.topics} - wanted - shown_off, "unmute": wanted & shown_off}


class AudienceForm(forms.Form):
    status = forms.ChoiceField(
        label=_("Status"), required=False, choices=[("", _("Any")), *Team.Status.choices]
    )
    submitted = forms.TypedChoiceField(
        label=_("Has submitted"),
        required=False,
        choices=[("", _("Either way")), ("yes", _("Yes")), ("no", _("No"))],
        coerce=lambda value: value == "yes",
        empty_value=None,
    )

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        self.fields["phase"] = forms.ModelChoiceField(
            viewer.task.phases.all(),
            label=_("Submitted in"),
            required=False,
            empty_label=_("Any phase"),
            to_field_name="slug",
        )

    def audience(self) -> Audience:
        """A choice that cannot be read is refused, since leaving it out would widen the rest."""
        if not self.is_valid():
            raise access.not_found()
        chosen = self.cleaned_data
        return Audience(chosen["status"], chosen["submitted"], chosen["phase"])


class LetterForm(RowForm):
    model = Letter
    names = ["subject", "body", "takes_replies"]
    help = {
        "body": MARKDOWN,
        "takes_replies": _("The recipients will then see your email address."),
    }

    def __init__(self, *, can_take_replies: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["body"].widget.attrs["rows"] = 10
        if not can_take_replies:
            del self.fields["takes_replies"]
