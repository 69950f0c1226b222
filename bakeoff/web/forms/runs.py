from collections.abc import Callable
from itertools import groupby
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bakeoff.access import Viewer
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain.questions import answers
from bakeoff.models import Board, Phase, Question, Submission, Team, TestSet, Track
from bakeoff.web.forms.base import FileField, FilesField, RowForm
from bakeoff.web.forms.choosing import ChoosingForm
from bakeoff.web.forms.questions import AnsweringForm, RunAnswersForm

_RESOURCES = _("For an open track: the data, models and tools that the system used.")
_AFFIRM = _("For a closed track: I affirm that only the corpus's training data was used.")


class _SendForm(AnsweringForm, RowForm, ChoosingForm):
    model = Submission
    sources = {"run": "file"}
    #: A run may be several files, as for an organizer's program.
    takes_many = False
    help = {"resources": _RESOURCES, "name": _("The file's name, if you leave this empty.")}

    affirm = forms.BooleanField(label=_AFFIRM, required=False)
    #: The phases that the page showed as taking official runs.
    official = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, viewer: Viewer, team: Team, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.viewer = viewer
        task = viewer.task
        phases = list(task.phases.all())
        likeliest = _likeliest(team, phases)
        self._choice("phase", _("Phase"), phases, likeliest, describe=_phase_label)
        named = (self.data if self.is_bound else self.initial).get("phase")
        self.selected = next((phase for phase in phases if phase.slug == named), likeliest)
        self.initial["official"] = " ".join(each.slug for each in phases if not each.is_frozen)
        self.fields["resources"].widget.attrs["rows"] = 2
        for name, kind in [("affirm", Track.Openness.CLOSED), ("resources", Track.Openness.OPEN)]:
            if not task.tracks.filter(kind=kind).exists():
                del self.fields[name]
        if self.takes_many:
            self.fields["file"] = FilesField(label=_("File"))
        self.put(answers.asked(task, Question.About.RUN), insists=viewer.belongs_to(team.pk))
        self.restore(viewer.user)

    def _choice(
        self,
        name: str,
        label: Any,
        rows: list[Any],
        usual: Any = None,
        describe: Callable[[Any], str] = str,
    ) -> None:
        only = len(rows) == 1
        self.fields[name] = forms.ChoiceField(
            label=label,
            choices=[("", "–")] + [(row.slug, describe(row)) for row in rows],
            initial=rows[0].slug if only else usual and usual.slug,
            widget=forms.HiddenInput if only else forms.Select,
        )

    def clean(self) -> dict[str, Any]:
        phase, data = self.selected, super().clean()
        if phase and phase.is_frozen and phase.slug in data.get("official", "").split():
            self.data = {name: self.data[name] for name in self.data if name != "official"}
            message = _("{phase} has been frozen since this page was opened, so nothing was sent.")
            self.add_error(None, message.format(phase=phase))
        return data

    def _end_with_affirmation(self) -> None:
        self.order_fields([name for name in self.fields if name != "affirm"])

    def phase(self) -> Phase:
        return self.viewer.phase(self.cleaned_data["phase"])


def _likeliest(team: Team, phases: list[Phase]) -> Phase | None:
    """The phase that the team's next run is most likely meant for."""
    test_sets = TestSet.objects.filter(phase__task=team.task_id)
    with_data = set(test_sets.values_list("phase", flat=True))
    extensions = team.entries.filter(extended_until__gte=timezone.now())
    extended = set(extensions.values_list("board__test_set__phase", flat=True))
    return max(
        reversed(phases),
        key=lambda phase: (phase.pk in with_data, *_fitness(phase, phase.pk in extended)),
        default=None,
    )


def _fitness(phase: Phase, is_extended: bool) -> tuple[bool, ...]:
    """How likely a run is meant for this phase. A slip costs most in a blind one."""
    is_in_time = not phase.has_closed() or (not phase.gold_out_since and is_extended)
    is_running = phase.has_opened() and is_in_time and not phase.is_frozen
    return (
        is_running,
        is_running and not phase.is_blind,
        phase.is_frozen and phase.post_evaluation,
        phase.has_opened(),
    )


def _phase_label(phase: Phase) -> str:
    if phase.is_frozen and phase.post_evaluation:
        label = gettext("{phase} (post-evaluation)")
    elif phase.is_frozen or phase.has_closed():
        label = gettext("{phase} (ended)")
    elif not phase.has_opened():
        label = gettext("{phase} (not open yet)")
    else:
        label = gettext("{phase} (blind)") if phase.is_blind else "{phase}"
    return label.format(phase=phase)


class UploadForm(_SendForm):
    names = ["name", "resources"]
    board: Board

    file = FileField(label=_("File"))

    def __init__(self, viewer: Viewer, team: Team, **kwargs: Any) -> None:
        corpora = list(viewer.task.corpora.select_related("subtask").order_by("subtask", "pk"))
        self.takes_many = any(each.subtask.runs_program for each in corpora)
        self.is_as_sent = all(each.subtask.runs_program for each in corpora)
        super().__init__(viewer, team, **kwargs)
        self._choice("track", _("Track"), list(viewer.task.tracks.all()))
        self._choice("corpus", _("Corpus"), corpora)
        if len({each.subtask_id for each in corpora}) > 1:
            groups = groupby(corpora, lambda each: each.subtask)
            self.fields["corpus"].choices = [("", "–")] + [  # type: ignore[attr-defined]
                (subtask.name, [(each.slug, each.name) for each in group])
                for subtask, group in groups
            ]
        self.fields["name"].required = False
        self.order_fields(["phase", "track", "corpus", "file", "name", "resources"])
        self._end_with_affirmation()

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        if {"phase", "track", "corpus"} <= data.keys():
            boards = self.viewer.boards().filter(
                test_set__phase__slug=data["phase"],
                track__slug=data["track"],
                test_set__corpus__slug=data["corpus"],
            )
            if not (board := boards.first()):
                raise forms.ValidationError(_("That phase has no data for that corpus."))
            self.board = board
            if self.sent[1:] and not board.corpus.subtask.runs_program:
                self.add_error("file", _("This corpus takes one file for a run."))
            if board.track.is_closed and not data.get("affirm"):
                self.add_error("affirm", _("Tick this to upload to a closed track."))
        return data

    @property
    def sent(self) -> list[AnyFile]:
        files = self.cleaned_data.get("file", [])
        return files if isinstance(files, list) else [files]


class ArchiveForm(_SendForm):
    names = ["name", "resources"]

    file = FileField(label=_("Archive"), help_text=_("A zip or tar file."))

    def __init__(self, viewer: Viewer, team: Team, **kwargs: Any) -> None:
        super().__init__(viewer, team, **kwargs)
        self.is_as_sent = all(each.runs_program for each in viewer.task.subtasks.all())
        if "resources" in self.fields:
            self.fields["resources"].help_text = _(
                "For the open-track runs: the data, models and tools that the system used."
            )
        tracks = [(track.slug, track.name) for track in viewer.task.tracks.all()]
        self.fields["track"] = forms.ChoiceField(
            label=_("Track"),
            required=False,
            choices=[("", _("As the files' names say")), *tracks],
            widget=forms.Select if tracks[1:] else forms.HiddenInput,
        )
        name = self.fields["name"]
        name.required, name.label = False, _("System name")
        name.help_text = _(
            "The archive's runs are one system. Without a name, it has the archive's."
        )
        self.order_fields(["phase", "track", "file", "name", "resources"])
        self._end_with_affirmation()


class DetailsForm(RunAnswersForm):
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
    reason = forms.CharField(
        label=_("Reason"), max_length=2000, required=False, help_text=_("The team will see it.")
    )

    def __init__(self, run: Submission, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        others = Track.objects.filter(boards__test_set=run.board.test_set_id)
        if not self.is_bound:  # If it has been moved meanwhile, the guard says so.
            others = others.exclude(pk=run.board.track_id)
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
