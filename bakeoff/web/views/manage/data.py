"""Test sets, and corrections to them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.setup import corrections, parts
from bakeoff.domain.writes import in_words
from bakeoff.models import TestSet
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.tasks import DataForm
from bakeoff.web.shortcuts import bind, carry_out, confirm_deletion, for_organizers, page, refusals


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
    form = bind(request, DataForm, viewer.user, is_new=test_set is None)
    guard = Guard(request, form, lambda: _newest(viewer.test_sets().filter(**where)))
    if form.is_valid():
        with refusals(form), form.asking():
            sent = form.cleaned_data | {"fields": form.chosen}
            add = partial(parts.add_or_correct_data, viewer, **where, **sent)
            carry_out(request, viewer, guard, add)
            if corrections.pending(viewer.task).filter(**where).exists():
                return redirect("correction", viewer.task.slug)
            if test_set and viewer.test_sets().filter(active=test_set.active).exists():
                messages.info(request, _("That is the data that the boards already use."))
            return redirect(request.path)
    references = list(test_set.version.evaluations.filter(submission=None)) if test_set else []
    return page(
        request,
        viewer,
        "manage/test_set.html",
        form=form,
        guard=guard,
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
    test_sets, future = list(corrections.pending(viewer.task)), corrections.intended(viewer.task)
    progress = corrections.progress(test_sets)
    boards = viewer.boards().filter(test_set__in=test_sets, entries__submissions__isnull=False)
    shifts = [
        (board, corrections.shifts(viewer, board))
        for board in (boards.distinct() if progress.is_complete else [])
    ]
    reviewed = _newest(test_sets) | _proposals(viewer)
    return page(
        request,
        viewer,
        "manage/correction.html",
        test_sets=test_sets,
        progress=progress,
        shifts=shifts,
        metric=future.metric,
        proposals=_proposals(viewer),
        guard=Guard(request, watch=lambda: reviewed),
    )


@require_POST
@for_organizers
def switch(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _decide(request, viewer, corrections.switch, _("The boards now show the new version."))


@require_POST
@for_organizers
def discard(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _decide(request, viewer, corrections.discard, _("The correction is discarded."))


def _decide(
    request: HttpRequest, viewer: Viewer, act: Callable[[Viewer], None], done: str
) -> HttpResponse:
    """Act on the correction that was reviewed. If another is waiting, show that one."""
    guard = Guard(
        request, watch=lambda: _newest(corrections.pending(viewer.task)) | _proposals(viewer)
    )
    with refusals(request):
        carry_out(request, viewer, guard, partial(act, viewer), done)
    is_waiting = corrections.pending(viewer.task).exists()
    return redirect("correction" if is_waiting else "data", viewer.task.slug)


def _newest(test_sets: Iterable[TestSet]) -> dict[str, object]:
    versions = {each: each.pending or each.version for each in test_sets}
    return {
        str(each): f"{version.gold} ({files.digest(version.signature.encode())[:8]})"
        for each, version in versions.items()
    }


def _proposals(viewer: Viewer) -> dict[str, object]:
    """The settings that change with the switch."""
    task, future = viewer.task, corrections.intended(viewer.task)
    both = {
        _("Ranked by"): (_(task.metric.label), _(future.metric.label)),
        _("Significance method"): (task.significance, future.significance),
        **{name: (task.options.get(name), value) for name, value in future.options.items()},
    }
    for corpus in task.corpora.exclude(proposed_training=None):
        label = _("Training data of {corpus}").format(corpus=corpus)
        both[label] = (corpus.training, corpus.proposed_training)
    return {
        label: f"{in_words(old)} → {in_words(new)}"
        for label, (old, new) in both.items()
        if old != new
    }
