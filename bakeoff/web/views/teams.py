from functools import partial
from itertools import groupby
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, find, require_account
from bakeoff.domain.teams import grants, grid, teams
from bakeoff.models import Team
from bakeoff.web.forms.teams import TeamForm
from bakeoff.web.shortcuts import bind, confirm, form_page, in_task, page, perform, refusals
from bakeoff.web.views import answers


@in_task
def mine(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The viewer's team, or the form that makes one."""
    require_account(request.user)
    if viewer.team:
        return redirect(viewer.team)
    form = bind(request, TeamForm, viewer.task)
    if form.is_valid():
        with refusals(form):
            return redirect(teams.create(viewer, **form.cleaned_data))
    return page(request, viewer, "teams/create.html", tab="team", form=form)


@in_task
def detail(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    invitation = reverse("join", args=[viewer.task.slug, found.invitation])
    return page(
        request,
        viewer,
        "teams/detail.html",
        tab="team" if viewer.belongs_to(team) else "manage",
        team=found,
        is_member=viewer.belongs_to(team),
        has_runs=teams.has_runs(found),
        invitation=request.build_absolute_uri(invitation),
        answers=answers.listed(found),
        grids=_grids(viewer, found),
        barred=set(found.barred_from.all()),
        grants=grants.describe_each(list(found.grants.all())).items(),
    )


def _grids(viewer: Viewer, team: Team) -> list[dict[str, Any]]:
    """For each phase, its cells in rows by subtask and corpus, and columns by track."""
    grids = []
    for phase, group in groupby(grid.cells(viewer, team), lambda cell: cell.board.place.phase):
        cells = list(group)
        bands: dict[Any, dict[Any, list[grid.BoardStatus]]] = {}
        for cell in sorted(cells, key=lambda cell: cell.board.corpus.subtask_id):
            rows = bands.setdefault(cell.board.subtask, {})
            rows.setdefault(cell.board.place.corpus, []).append(cell)
        grids.append(
            {
                "phase": phase,
                "tracks": list(dict.fromkeys(cell.board.place.track for cell in cells)),
                "bands": [(subtask, list(rows.items())) for subtask, rows in bands.items()],
                "missing": sum(cell.is_missing for cell in cells),
                "is_over": all(cell.entry.is_past_deadline(timezone.now()) for cell in cells),
                "shows_scores": viewer.sees_own_scores(phase),
            }
        )
    return grids


@in_task
def edit(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    form, change = bind(request, TeamForm, viewer.task, found), partial(teams.edit, viewer, found)
    back = found.get_absolute_url()
    return form_page(request, viewer, form, change, back=back, title=_("Edit the team"), tab="team")


@require_POST
@in_task
def renew_invitation(request: HttpRequest, viewer: Viewer, team: int) -> HttpResponse:
    found = viewer.inside_team(team)
    renew, done = partial(teams.renew_invitation, viewer, found), _("The old link no longer works.")
    return perform(request, renew, back=found.get_absolute_url(), done=done)


@in_task
def remove(request: HttpRequest, viewer: Viewer, team: int, user: int) -> HttpResponse:
    found = viewer.inside_team(team)
    member = find(found.memberships.all(), user=user).user
    return confirm(
        request,
        viewer,
        partial(teams.remove_member, viewer, found, user),
        back=reverse("teams" if viewer.organizes else "task", args=[viewer.task.slug]),
        title=_("Remove {name} from {team}?").format(name=member.username, team=found),
        intro=_("A team with no members and no runs is deleted."),
        button=_("Remove"),
    )
