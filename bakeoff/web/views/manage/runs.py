"""Every team's runs, and the queue that scores them."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, find
from bakeoff.domain import evaluations, runs, workers
from bakeoff.web.forms.runs import FilterForm, MoveForm, ReasonForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform
from bakeoff.web.views.runs import table


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = FilterForm(viewer, data=request.GET)
    chosen = form.cleaned_data if form.is_valid() else {}
    filters = {f"entry__{name}": value for name, value in chosen.items() if value}
    listed = paginate(request, viewer.runs().filter(**filters))
    context = {"form": form, "page": listed, "identical": runs.identical(viewer)}
    return page(request, viewer, "manage/runs.html", **context, **table(viewer, listed))


@for_organizers
def move(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    form, act = bind(request, MoveForm, found), partial(runs.move, viewer, found)
    title, back = _("Move {run}").format(run=found), found.get_absolute_url()
    return form_page(request, viewer, form, act, back=back, title=title, button=_("Move"))


@for_organizers
def disqualify(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    form, act = bind(request, ReasonForm), partial(runs.disqualify, viewer, found)
    title, back = _("Disqualify {run}").format(run=found), found.get_absolute_url()
    return form_page(request, viewer, form, act, back=back, title=title, button=_("Disqualify"))


@require_POST
@for_organizers
def reinstate(request: HttpRequest, viewer: Viewer, run: int) -> HttpResponse:
    found = find(viewer.runs(), pk=run)
    return perform(request, partial(runs.reinstate, viewer, found), back=found.get_absolute_url())


@for_organizers
def queue(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    waiting = evaluations.unfinished()
    return page(
        request,
        viewer,
        "manage/queue.html",
        ours=waiting.filter(version__test_set__phase__task=viewer.task).count(),
        everyones=waiting.count(),
        workers=list(workers.alive()),
        page=paginate(request, evaluations.failed(viewer).order_by("-id")),
    )


@require_POST
@for_organizers
def retry(request: HttpRequest, viewer: Viewer, evaluation: int) -> HttpResponse:
    back, done = reverse("queue", args=[viewer.task.slug]), _("It is queued again.")
    return perform(request, partial(evaluations.retry, viewer, evaluation), back=back, done=done)
