"""Every team's runs, and the queue that scores them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.forms import BaseForm
from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, find
from bakeoff.domain.evaluation import evaluations, halvings, workers
from bakeoff.domain.setup import doubts
from bakeoff.domain.submissions import primaries, runs
from bakeoff.jobs import downloads
from bakeoff.models import Submission
from bakeoff.web.forms.runs import FilterForm, MoveForm, ReasonForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform
from bakeoff.web.views.runs import state_of, table


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = FilterForm(viewer, data=request.GET)
    chosen = form.cleaned_data if form.is_valid() else {}
    filters = {f"entry__{name}": value for name, value in chosen.items() if value}
    listed = paginate(request, viewer.runs().filter(**filters))
    context = {"form": form, "page": listed, "identical": runs.identical(viewer)}
    return page(request, viewer, "manage/runs.html", **context, **table(viewer, listed))


@for_organizers
def download(request: HttpRequest, viewer: Viewer) -> FileResponse:
    return downloads.task_runs(viewer)


@for_organizers
def move(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    form, title = bind(request, MoveForm, found), _("Move {run}").format(run=found)
    return _run_form(request, viewer, found, form, runs.move, title=title, button=_("Move"))


@for_organizers
def disqualify(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    words = {"title": _("Disqualify {run}").format(run=found), "button": _("Disqualify")}
    return _run_form(request, viewer, found, bind(request, ReasonForm), runs.disqualify, **words)


@require_POST
@for_organizers
def reinstate(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    return _run_button(request, viewer, find(viewer.runs(), pk=run), runs.reinstate)


@for_organizers
def appoint(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    words = {
        "title": _("Make {run} primary").format(run=found),
        "intro": _("It takes the place of the team's own choice, until you take it back."),
        "button": _("Make it primary"),
    }
    return _run_form(request, viewer, found, bind(request, ReasonForm), primaries.appoint, **words)


@require_POST
@for_organizers
def unappoint(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    return _run_button(request, viewer, find(viewer.runs(), pk=run), primaries.unappoint)


def _run_form(
    request: HttpRequest,
    viewer: Viewer,
    run: Submission,
    form: BaseForm,
    act: Callable[..., None],
    **words: Any,
) -> HttpResponse:
    shown = {"back": run.get_absolute_url(), "watch": partial(state_of, run.pk), **words}
    return form_page(request, viewer, form, partial(act, viewer, run), **shown)


def _run_button(
    request: HttpRequest, viewer: Viewer, run: Submission, act: Callable[..., None]
) -> HttpResponse:
    back, watch = run.get_absolute_url(), partial(state_of, run.pk)
    return perform(request, partial(act, viewer, run), back=back, viewer=viewer, watch=watch)


@for_organizers
def queue(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    waiting, programs = evaluations.unfinished(), {}
    if any(each.runs_program for each in viewer.task.subtasks.all()):
        ours = halvings.unfinished().filter(evaluation__version__test_set__phase__task=viewer.task)
        programs = {
            "halving": ours.count(),
            "doubts": doubts.by_reason(viewer),
            "sandbox_problem": workers.sandbox_problem(),
        }
    return page(
        request,
        viewer,
        "manage/queue.html",
        ours=waiting.filter(version__test_set__phase__task=viewer.task).count(),
        everyones=waiting.count(),
        programs=programs,
        workers=list(workers.alive()),
        page=paginate(request, evaluations.failed(viewer).order_by("-id")),
    )


@require_POST
@for_organizers
def retry(request: HttpRequest, viewer: Viewer, evaluation: int) -> HttpResponse:
    back, done = reverse("queue", args=[viewer.task.slug]), _("It is queued again.")
    return perform(request, partial(evaluations.retry, viewer, evaluation), back=back, done=done)
