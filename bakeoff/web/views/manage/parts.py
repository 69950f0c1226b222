"""Pages, subtasks, tracks, corpora and phases, which are all edited alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from bakeoff.access import Viewer, find
from bakeoff.domain.leaderboards import release
from bakeoff.domain.setup import corrections, parts, subtasks
from bakeoff.domain.writes import fresh
from bakeoff.models import Corpus, Phase
from bakeoff.web.forms.base import RowForm
from bakeoff.web.forms.phases import PhaseForm
from bakeoff.web.forms.tasks import CorpusForm, PageForm, SubtaskForm, TrackForm
from bakeoff.web.shortcuts import bind, confirm_deletion, for_organizers, form_page, page
from bakeoff.web.views.manage import questions


@dataclass(frozen=True)
class _Part:
    form: type[RowForm]
    save: Callable[..., object]
    adding: Any


_PARTS = {
    "pages": _Part(PageForm, parts.save_part, _("Add a page")),
    "subtasks": _Part(SubtaskForm, subtasks.save_subtask, _("Add a subtask")),
    "tracks": _Part(TrackForm, parts.save_part, _("Add a track")),
    "corpora": _Part(CorpusForm, parts.save_corpus, _("Add a corpus")),
    "phases": _Part(PhaseForm, parts.save_phase, _("Add a phase")),
}


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    is_correcting = corrections.pending(viewer.task).exists()
    scored = viewer.task.subtasks.prefetch_related("corpora__training", "corpora__attachments")
    return page(
        request,
        viewer,
        "manage/setup.html",
        is_correcting=is_correcting,
        subtasks=scored,
        questions=questions.listed(viewer),
    )


@for_organizers
def edit(request: HttpRequest, viewer: Viewer, part: str, pk: int | None = None) -> HttpResponse:
    described = _described(part)
    row = None if pk is None else _row(viewer, part, pk)
    needs = [viewer.task] if described.form is CorpusForm else []
    return form_page(
        request,
        viewer,
        bind(request, described.form, *needs, row),
        partial(described.save, viewer, row or described.form.model()),
        back=reverse("setup", args=[viewer.task.slug]),
        done=str(_("Saved.")),
        title=str(row or described.adding),
        warnings=release.reopening_warnings(row) if isinstance(row, Phase) else [],
        watch=partial(_at_stake, row),
    )


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, part: str, pk: int) -> HttpResponse:
    row, back = _row(viewer, part, pk), reverse("setup", args=[viewer.task.slug])
    return confirm_deletion(request, viewer, row, partial(parts.delete, viewer, row), back=back)


def _at_stake(row: object) -> dict[str, object]:
    if isinstance(row, Corpus):
        return {str(_("Training data")): fresh(row).proposed_training or row.training}
    if isinstance(row, Phase):
        return {str(_("Gold released")): fresh(row).gold_out_since}
    return {}


def _described(part: str) -> _Part:
    if part not in _PARTS:
        raise Http404
    return _PARTS[part]


def _row(viewer: Viewer, part: str, pk: int) -> Any:
    return find(_described(part).form.model._default_manager.all(), task=viewer.task, pk=pk)
