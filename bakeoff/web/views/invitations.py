"""Where invitation links lead: a team's own link, and an organizer's single-use one."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.teams import invitations, teams
from bakeoff.errors import Forbidden, NotFound, Refusal
from bakeoff.models import Invitation
from bakeoff.web.shortcuts import in_task, page


@in_task
def join(request: HttpRequest, viewer: Viewer, invitation: str) -> HttpResponse:
    try:
        team = teams.invited_to(viewer, invitation)
        _require_account(request)
        if request.method == "POST":
            return redirect(teams.join(viewer, invitation))
    except (Forbidden, NotFound) as refusal:
        if viewer.team and viewer.team.invitation == invitation:
            return redirect(viewer.team)
        return _spent(request, viewer, refusal)
    return page(request, viewer, "teams/join.html", tab="team", team=team)


def accept(request: HttpRequest, secret: str) -> HttpResponse:
    try:
        invitation = invitations.find(secret)
        if request.method == "POST":
            invitations.accept(access.require_account(request.user), secret)
        if invitations.has_role(request.user, invitation):
            return _arrive(request, invitation)
        invitations.require_usable(request.user, invitation)
    except (Forbidden, NotFound) as refusal:
        return _spent(request, None, refusal)
    _require_account(request)
    must_verify = invitation.team and Viewer(request.user, invitation.task).must_verify
    return page(
        request, None, "invitations/accept.html", invitation=invitation, must_verify=must_verify
    )


def _require_account(request: HttpRequest) -> None:
    if request.method == "GET" and not request.user.is_authenticated:
        messages.info(request, _("You have an invitation. Sign in or sign up to see it."))
    access.require_account(request.user)


def _arrive(request: HttpRequest, invitation: Invitation) -> HttpResponse:
    task, team = invitation.task, invitation.team
    if team is None:
        messages.success(request, _("You are an organizer of {task}.").format(task=task))
        return redirect("manage", task.slug)
    messages.success(request, _("You are a member of {team}.").format(team=team))
    if access.tasks(request.user).contains(task):
        return redirect(team)
    messages.info(request, _("{task} will show here once it is published.").format(task=task))
    return redirect("home")


def _spent(request: HttpRequest, viewer: Viewer | None, refusal: Refusal) -> HttpResponse:
    """The page names no team: whoever has an old link may be a rival in an anonymous phase."""
    response = page(request, viewer, "invitations/spent.html", tab="team", reason=str(refusal))
    response.status_code = refusal.status
    return response
