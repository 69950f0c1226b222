from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff.models import Task
from bakeoff.web.forms.base import FileField


class LoadForm(forms.Form):
    """It asks for a phase or a track only where the task has several."""

    file = FileField(
        label=_("Archive"), help_text=_("A zip or a tar, with a folder for each team.")
    )
    phase = forms.ChoiceField(
        label=_("Phase"), required=False, help_text=_("Every run goes to the one that you choose.")
    )
    track = forms.ChoiceField(
        label=_("Track"), required=False, help_text=_("For the runs whose track is not given.")
    )

    def __init__(self, task: Task, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name, rows in (("phase", task.phases.all()), ("track", task.tracks.all())):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [("", _("As the archive says")), *((x.slug, x.name) for x in rows)]
            if len(rows) < 2:
                del self.fields[name]


class CarryOutForm(forms.Form):
    skip_faults = forms.BooleanField(label=_("Leave out what has faults, and load the rest"))

    def __init__(self, *, has_faults: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not has_faults:
            del self.fields["skip_faults"]
