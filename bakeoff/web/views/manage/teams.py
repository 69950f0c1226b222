"""What organizers decide about teams."""

from functools import partial

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain.teams import grants, teams
from bakeoff.domain.writes import fresh
from bakeoff.models import Team
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.teams import DecisionForm, GrantForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform
from bakeoff.web.views import uploads


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    rows = viewer.task.teams.annotate(runs=Count("entries__submissions"))
    waiting_first = rows.order_by("-status", "id").prefetch_related("memberships__user")
    listed = paginate(request, waiting_first)
    rows_shown = [(team, Guard(request, watch=partial(_status, team))) for team in listed]
    return page(request, viewer, "manage/teams.html", page=listed, rows=rows_shown)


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
