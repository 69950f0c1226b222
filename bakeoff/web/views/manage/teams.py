"""What organizers decide about teams."""

from functools import partial

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain.teams import admission, grants, teams
from bakeoff.domain.writes import fresh
from bakeoff.models import Team
from bakeoff.reports import roster
from bakeoff.responses import attachment
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.teams import AdmissionForm, DecisionForm, GrantForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform, refusals
from bakeoff.web.views import uploads


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    rows = viewer.task.teams.annotate(runs=Count("entries__submissions"))
    waiting_first = rows.order_by("-status", "id").prefetch_related("memberships__user")
    listed = paginate(request, waiting_first)
    rows_shown = [(team, Guard(request, watch=partial(_status, team))) for team in listed]
    waiting = [team for team in listed if team.status == Team.Status.WAITING]
    return page(request, viewer, "manage/teams.html", page=listed, rows=rows_shown, waiting=waiting)


@for_organizers
def download(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return attachment(roster.download(viewer), "text/csv; charset=utf-8")


@require_POST
@for_organizers
def decide_many(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = AdmissionForm(request.POST)
    if not form.is_valid():
        messages.error(
            request, _("Nothing was done. Tick some teams, then approve or refuse them.")
        )
    else:
        with refusals(request):
            status = form.cleaned_data["status"]
            count = admission.decide(viewer, form.cleaned_data["teams"], status=status)
            is_approval = status == Team.Status.APPROVED
            done = _("Teams approved: {count}.") if is_approval else _("Teams refused: {count}.")
            messages.success(request, done.format(count=count))
    return redirect(reverse("teams", args=[viewer.task.slug], query=request.GET or None))


@require_POST
@for_organizers
def approve(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found, back = viewer.inside_team(team), reverse("teams", args=[viewer.task.slug])
    admit = partial(teams.decide, viewer, found, status=Team.Status.APPROVED)
    return perform(request, admit, back=back, viewer=viewer, watch=lambda: _status(fresh(found)))


def _status(team: Team) -> dict[str, object]:
    return {_("Status"): team.get_status_display()}


@for_organizers
def decide(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    form, act = bind(request, DecisionForm, found), partial(teams.decide, viewer, found)
    return form_page(request, viewer, form, act, back=found.get_absolute_url(), title=found.name)


@for_organizers
def grant(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    form, act = bind(request, GrantForm, viewer), partial(grants.grant, viewer, found)
    title = _("More runs or time for {team}").format(team=found)

    def earlier() -> list[str]:
        return list(grants.describe_each(list(found.grants.all())).values())

    return form_page(
        request,
        viewer,
        form,
        act,
        back=found.get_absolute_url(),
        title=title,
        button=_("Grant"),
        warnings=[_("Granted before: {grant}").format(grant=each) for each in earlier()],
        watch=lambda: {_("Extra runs and time"): " ".join(reversed(earlier()))},
    )


@require_POST
@for_organizers
def take_back(request: HttpRequest, viewer: Viewer, team: int, pk: int) -> HttpResponse:
    found, done = viewer.inside_team(team), _("The grant is taken back. Runs sent under it stay.")
    undo = partial(grants.take_back, viewer, found, pk)
    return perform(request, undo, back=found.get_absolute_url(), done=done)


@for_organizers
def upload(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    return uploads.send(request, viewer, for_team=viewer.inside_team(team))
