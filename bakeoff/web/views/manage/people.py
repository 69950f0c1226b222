"""Giving someone a role, as an organizer or in a team: by their account, or by a link."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, find
from bakeoff.domain import people
from bakeoff.domain.setup import tasks
from bakeoff.domain.teams import invitations, teams
from bakeoff.models import Team, User
from bakeoff.web.forms.people import FoundForm, InvitationForm, PersonForm
from bakeoff.web.shortcuts import bind, for_organizers, page, perform, refusals


@for_organizers
def add_organizer(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _add(
        request,
        viewer,
        None,
        back=reverse("setup", args=[viewer.task.slug]),
        title=_("Add an organizer"),
        intro=_("They can do all that you can, reading the gold included."),
    )


@for_organizers
def add_member(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    return _add(
        request,
        viewer,
        found,
        back=found.get_absolute_url(),
        title=_("Add a member to {team}").format(team=found),
        intro=_("They can see the team's files and send runs for it."),
    )


@require_POST
@for_organizers
def withdraw_invitation(request: HttpRequest, viewer: Viewer, pk: int) -> HttpResponse:
    team, slug = find(viewer.task.invitations.all(), pk=pk).team_id, viewer.task.slug
    back = (
        reverse("add-member", args=[slug, team]) if team else reverse("add-organizer", args=[slug])
    )
    withdraw = partial(invitations.withdraw, viewer, pk)
    return perform(request, withdraw, back=back, done=_("The link no longer works."))


def _add(request: HttpRequest, viewer: Viewer, team: Team | None, **context: Any) -> HttpResponse:
    """Three forms post here: one finds an account, one confirms it, and one makes a link."""
    search = bind(request, PersonForm) if "name" in request.POST else PersonForm()
    invite = bind(request, InvitationForm) if "invitee" in request.POST else InvitationForm()
    if search.is_valid():
        with refusals(search):
            return _show(request, viewer, people.for_role(search.cleaned_data["name"]), context)
    elif invite.is_valid():
        with refusals(invite):
            invitations.invite(viewer, team, **invite.cleaned_data)
            return redirect(f"{request.path}#links")
    elif "account" in request.POST:
        with refusals(request):
            user = FoundForm(request.POST).user()
            if team:
                teams.add_member(viewer, team, user)
            else:
                tasks.add_organizer(viewer, user)
            messages.success(request, _("{name} is added.").format(name=user.username))
            return redirect(context["back"])
    links = [
        (each, request.build_absolute_uri(each.get_absolute_url()))
        for each in invitations.waiting(viewer, team)
    ]
    context |= {"search": search, "invite": invite, "days": invitations.LIFETIME.days}
    return page(request, viewer, "people/add.html", links=links, **context)


def _show(
    request: HttpRequest, viewer: Viewer, user: User, context: dict[str, Any]
) -> HttpResponse:
    return page(
        request,
        viewer,
        "people/found.html",
        person=user,
        their_team=Viewer(user, viewer.task).team,
        is_organizer=viewer.task.organizers.contains(user),
        has_namesakes=len(people.namesakes(user.username)) > 1,
        form=FoundForm.of(user),
        **context,
    )
