"""What organizers decide about teams."""

from functools import partial

from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer
from bakeoff.domain import teams
from bakeoff.models import Team
from bakeoff.web.forms.teams import DecisionForm, GrantForm
from bakeoff.web.shortcuts import bind, for_organizers, form_page, page, paginate, perform
from bakeoff.web.views import uploads


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    rows = viewer.task.teams.annotate(runs=Count("entries__submissions"))
    waiting_first = rows.order_by("-status", "id").prefetch_related("memberships__user")
    return page(request, viewer, "manage/teams.html", page=paginate(request, waiting_first))


@require_POST
@for_organizers
def approve(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    barred = list(found.barred_from.all())
    admit = partial(teams.decide, viewer, found, status=Team.Status.APPROVED, barred_from=barred)
    return perform(request, admit, back=reverse("teams", args=[viewer.task.slug]))


@for_organizers
def decide(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    form, act = bind(request, DecisionForm, found), partial(teams.decide, viewer, found)
    return form_page(request, viewer, form, act, back=found.get_absolute_url(), title=found.name)


@for_organizers
def grant(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    form, act = bind(request, GrantForm, viewer), partial(teams.grant, viewer, found)
    title = _("More runs or time for {team}").format(team=found)
    back = found.get_absolute_url()
    return form_page(request, viewer, form, act, back=back, title=title, button=_("Grant"))


@for_organizers
def upload(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    return uploads.send(request, viewer, for_team=viewer.inside_team(team))
