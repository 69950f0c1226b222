"""Test sets, and corrections to them."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain import corrections, parts
from bakeoff.web.forms.tasks import DataForm
from bakeoff.web.shortcuts import bind, confirm_deletion, for_organizers, page, perform, refusals


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task = viewer.task
    found = {(each.phase_id, each.corpus_id): each for each in viewer.test_sets()}
    rows = [
        (phase, corpus, found.get((phase.pk, corpus.pk)))
        for phase in task.phases.all()
        for corpus in task.corpora.all()
    ]
    is_correcting = corrections.pending(task).exists()
    return page(request, viewer, "manage/data.html", rows=rows, is_correcting=is_correcting)


@for_organizers
def detail(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    where: dict[str, Any] = {"phase": viewer.phase(phase), "corpus": viewer.corpus(corpus)}
    test_set = viewer.test_sets().filter(**where).first()
    form = bind(request, DataForm, is_new=test_set is None)
    if form.is_valid():
        with refusals(form):
            parts.put_data(viewer, **where, **form.cleaned_data)
            if corrections.pending(viewer.task).filter(**where).exists():
                return redirect("correction", viewer.task.slug)
            return redirect(request.path)
    references = list(test_set.version.evaluations.filter(submission=None)) if test_set else []
    return page(
        request,
        viewer,
        "manage/test_set.html",
        form=form,
        test_set=test_set,
        references=sorted(references, key=lambda each: each.role),
        is_waiting=any(each.state in each.UNFINISHED for each in references),
        is_correcting=bool(test_set and test_set.pending),
        **where,
    )


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    row, back = viewer.test_set(phase, corpus), reverse("data", args=[viewer.task.slug])
    return confirm_deletion(request, viewer, row, partial(parts.delete, viewer, row), back=back)


@for_organizers
def correction(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    test_sets = list(corrections.pending(viewer.task))
    progress = corrections.progress(test_sets)
    boards = viewer.boards().filter(test_set__in=test_sets, entries__submissions__isnull=False)
    shifts = [
        (board, corrections.shifts(viewer, board))
        for board in (boards.distinct() if progress.is_complete else [])
    ]
    context = {"test_sets": test_sets, "progress": progress, "shifts": shifts}
    return page(request, viewer, "manage/correction.html", **context)


@require_POST
@for_organizers
def switch(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    back, done = reverse("data", args=[viewer.task.slug]), _("The boards now show the new version.")
    return perform(request, partial(corrections.switch, viewer), back=back, done=done)


@require_POST
@for_organizers
def discard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    back, done = reverse("data", args=[viewer.task.slug]), _("The correction is discarded.")
    return perform(request, partial(corrections.discard, viewer), back=back, done=done)
