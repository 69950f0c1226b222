from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bakeoff.access import Viewer
from bakeoff.models import Board, Phase, Submission, Track
from bakeoff.web.forms.base import FileField, RowForm

_RESOURCES = _("For an open track: the data, models and tools that the system used.")
_AFFIRM = _("For a closed track: I affirm that only the corpus's training data was used.")


class _SendForm(RowForm):
    model = Submission
    help = {"resources": _RESOURCES, "name": _("The file's name, if you leave this empty.")}

    affirm = forms.BooleanField(label=_AFFIRM, required=False)

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.viewer = viewer
        task = viewer.task
        phases = list(task.phases.all())
        usual = next((p for p in reversed(phases) if p.has_opened() and not p.has_closed()), None)
        self._choice("phase", _("Phase"), phases, usual)
        self.fields["resources"].widget.attrs["rows"] = 2
        for name, kind in [("affirm", Track.Kind.CLOSED), ("resources", Track.Kind.OPEN)]:
            if not task.tracks.filter(kind=kind).exists():
                del self.fields[name]

    def _choice(self, name: str, label: Any, rows: list[Any], usual: Any = None) -> None:
        only = len(rows) == 1
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=[("", "–")] + [(row.slug, row.name) for row in rows],
            initial=rows[0].slug if only else usual and usual.slug,
            widget=forms.HiddenInput if only else forms.Select,
        )

    def phase(self) -> Phase:
        return self.viewer.phase(self.cleaned_data["phase"])

    def _require_affirmation(self) -> None:
        if not self.cleaned_data.get("affirm"):
            self.add_error("affirm", _("Tick this to upload to a closed track."))


class UploadForm(_SendForm):
    names = ["name", "resources"]
    board: Board

    file = FileField(label=_("File"))

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self._choice("track", _("Track"), list(viewer.task.tracks.all()))
        self._choice("corpus", _("Corpus"), list(viewer.task.corpora.all()))
        self.fields["name"].required = False
        self.order_fields(["phase", "track", "corpus", "file", "name", "resources", "affirm"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if {"phase", "track", "corpus"} <= data.keys():
            boards = self.viewer.boards().filter(
                test_set__phase__slug=data["phase"],
                track__slug=data["track"],
                test_set__corpus__slug=data["corpus"],
            )
            if not (board := boards.first()):
                raise forms.ValidationError(_("That phase has no data for that corpus."))
            self.board = board
            if board.track.is_closed:
                self._require_affirmation()
        return data


class ArchiveForm(_SendForm):
    names = ["resources"]

    file = FileField(label=_("Archive"), help_text=_("A zip or tar file."))

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        if "affirm" in self.fields:
            self.fields["affirm"].required = True
        self.order_fields(["phase", "file", "resources", "affirm"])


class DetailsForm(RowForm):
    model = Submission
    names = ["name", "resources"]
    help = {"resources": _RESOURCES}


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=_("Reason"),
        max_length=2000,
        widget=forms.Textarea({"rows": 3}),
        help_text=_("The team will see it."),
    )


class MoveForm(forms.Form):
    reason = forms.CharField(label=_("Reason"), max_length=2000, required=False)

    def __init__(self, run: Submission, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        others = run.team.task.tracks.exclude(pk=run.board.track_id)
        self.fields["track"] = forms.ModelChoiceField(others, label=_("To track"), empty_label=None)
        self.order_fields(["track"])


class FilterForm(forms.Form):
    """Narrows an organizer's list of runs."""

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        for name, label, rows in [
            ("board", _("Board"), viewer.boards()),
            ("team", _("Team"), viewer.task.teams.all()),
        ]:
            self.fields[name] = forms.ModelChoiceField(
                rows, label=label, required=False, empty_label=_("All")
            )
