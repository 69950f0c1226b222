"""Creating teams and loading their runs from one archive."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain.loads import loads, outlook, summary
from bakeoff.models import Load
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.loads import CarryOutForm, LoadForm
from bakeoff.web.shortcuts import (
    bind,
    carry_out,
    confirm,
    for_organizers,
    page,
    paginate,
    perform,
    refusals,
)

_TEAMS_ON_A_PAGE = 25


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bind(request, LoadForm, viewer.task)
    if form.is_valid():
        with refusals(form):
            return redirect(loads.begin(viewer, **form.cleaned_data))
    context = {"form": form, "page": paginate(request, viewer.task.loads.defer("plan"))}
    return page(request, viewer, "loads/index.html", button=_("Check the archive"), **context)


@for_organizers
def detail(request: HttpRequest, viewer: Viewer, load: int) -> HttpResponse:
    found = viewer.load(load)
    if found.state == Load.State.CHECKING and "HX-Request" in request.headers:
        return HttpResponse(status=204)  # Drawing it again would take the keyboard's focus away.
    ahead = outlook.of(found)
    shares = summary.by_team(ahead)
    form = bind(request, CarryOutForm, has_faults=bool(ahead.faults))

    def watch() -> dict[str, object]:
        return _shown(outlook.of(viewer.load(load)) if request.method == "POST" else ahead)

    guard = Guard(request, form, watch)
    if form.is_valid():
        with refusals(form):
            act = partial(loads.carry_out, viewer, load, **form.cleaned_data)
            carry_out(request, viewer, guard, act, _("The archive is loaded."))
            return redirect(found)
    return page(
        request,
        viewer,
        "loads/detail.html",
        load=found,
        outlook=ahead,
        page=paginate(request, shares, _TEAMS_ON_A_PAGE),
        joined=[each for each in shares if each.members],
        form=form,
        guard=guard,
        button=_("Load"),
    )


def _shown(ahead: outlook.Outlook) -> dict[str, object]:
    members = (name for each in summary.by_team(ahead) for name in each.members)
    return {
        _("New teams"): len(ahead.new_teams),
        _("New runs"): len(ahead.new_runs),
        _("Faults"): len(ahead.faults),
        _("Members"): ", ".join(members),
    }


@for_organizers
def undo(request: HttpRequest, viewer: Viewer, load: int) -> HttpResponse:
    found = viewer.load(load)
    return confirm(
        request,
        viewer,
        partial(loads.undo, viewer, load),
        back=found.get_absolute_url(),
        title=_("Undo the load of {name}?").format(name=found),
        intro=_(
            "Its runs are deleted, with their scores and any later changes to them. So are the "
            "teams that it made, unless they now have members or other runs."
        ),
        button=_("Undo the load"),
    )


@require_POST
@for_organizers
def discard(request: HttpRequest, viewer: Viewer, load: int) -> HttpResponse:
    back, done = reverse("loads", args=[viewer.task.slug]), _("The archive is discarded.")
    return perform(request, partial(loads.discard, viewer, load), back=back, done=done)
