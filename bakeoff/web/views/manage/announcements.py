"""Posting and retracting announcements."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain.setup import tasks
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.tasks import AnnouncementForm
from bakeoff.web.shortcuts import bind, carry_out, for_organizers, page, perform, refusals


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bind(request, AnnouncementForm)
    guard = Guard(request, form)
    if form.is_valid():
        with refusals(form):
            carry_out(request, viewer, guard, partial(tasks.announce, viewer, **form.cleaned_data))
            return redirect(request.path)
    return page(request, viewer, "manage/announcements.html", form=form, guard=guard)


@require_POST
@for_organizers
def retract(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    back = reverse("announcements", args=[viewer.task.slug])
    return perform(request, partial(tasks.retract, viewer, pk), back=back)
