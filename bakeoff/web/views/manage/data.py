"""Test sets, and corrections to them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain import files
from bakeoff.domain.setup import corrections, parts, test_sets, versions, wording
from bakeoff.domain.writes import in_words
from bakeoff.models import TestSet
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.tasks import DataForm
from bakeoff.web.shortcuts import bind, carry_out, confirm_deletion, for_organizers, page, refusals


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task = viewer.task
    found = {(each.phase_id, each.corpus_id): each for each in viewer.test_sets_with_files()}
    corpora = list(task.corpora.select_related("subtask").order_by("subtask", "pk"))
    rows = [
        (phase, corpus, found.get((phase.pk, corpus.pk)))
        for phase in task.phases.all()
        for corpus in corpora
    ]
    is_correcting = corrections.pending(task).exists()
    return page(request, viewer, "manage/data.html", rows=rows, is_correcting=is_correcting)


@for_organizers
def detail(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    where: dict[str, Any] = {"phase": viewer.phase(phase), "corpus": viewer.corpus(corpus)}
    test_set = viewer.test_sets().filter(**where).first()
    form = bind(request, DataForm, viewer.user, where["corpus"], test_set)
    guard = Guard(request, form, lambda: _newest(viewer.test_sets().filter(**where)))
    if form.is_valid():
        with refusals(form), form.asking():
            sent = form.cleaned_data | {"fields": form.chosen}
            add = partial(test_sets.add_or_correct, viewer, **where, **sent)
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
    waiting = list(corrections.pending(viewer.task))
    progress = corrections.progress(waiting)
    boards = viewer.boards().filter(test_set__in=waiting, entries__submissions__isnull=False)
    shifts = [
        (board, board.corpus.subtask.intended.metric, corrections.shifts(viewer, board))
        for board in (boards.distinct() if progress.is_complete else [])
    ]
    reviewed = _newest(waiting) | _proposals(viewer)
    return page(
        request,
        viewer,
        "manage/correction.html",
        test_sets=waiting,
        progress=progress,
        shifts=shifts,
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


def _newest(rows: Iterable[TestSet]) -> dict[str, object]:
    """Corpora of different subtasks may share a name."""
    found = defaultdict(list)
    for each in rows:
        version = each.pending or each.version
        digest = files.digest(versions.identity(version).encode())
        found[str(each)].append(f"{version.gold} ({digest[:8]})")
    return {name: ", ".join(golds) for name, golds in found.items()}


def _proposals(viewer: Viewer) -> dict[str, object]:
    """The settings that change with the switch."""
    task, both = viewer.task, dict[str, tuple[object, object]]()
    for subtask in task.subtasks.filter(proposed_scoring__isnull=False):
        future, lead = subtask.intended, f"{subtask} · " if task.has_subtasks else ""
        both[lead + _("Ranked by")] = (_(subtask.metric.label), _(future.metric.label))
        both[lead + _("Significance method")] = (subtask.method_label, future.method_label)
        present = wording.options(subtask)
        both |= {lead + name: (present.get(name), x) for name, x in wording.options(future).items()}
    changed = Q(proposed_training__isnull=False) | Q(proposed_options__isnull=False)
    for corpus in task.corpora.filter(changed):
        name = f"{corpus.subtask} · {corpus}" if task.has_subtasks else corpus
        proposed = corpus.intended
        both[_("Training data of {corpus}").format(corpus=name)] = (
            corpus.training,
            proposed.training,
        )
        both[_("Options of {corpus}").format(corpus=name)] = corpus.options, proposed.options
    return {
        label: f"{in_words(old)} → {in_words(new)}"
        for label, (old, new) in both.items()
        if old != new
    }
