"""Leaderboards."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from bakeoff.access import Viewer
from bakeoff.domain import leaderboards
from bakeoff.web.shortcuts import in_task, page


@in_task
def most_fitting(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    for each in viewer.boards():
        if viewer.sees_board(each.phase):
            slugs = (each.phase.slug, each.track.slug, each.corpus.slug)
            return redirect("board", viewer.task.slug, *slugs)
    return page(request, viewer, "base.html", tab="boards")


@in_task
def board(request: HttpRequest, viewer: Viewer, **slugs: str) -> HttpResponse:
    document = leaderboards.read(viewer, viewer.board(**slugs))
    return page(request, viewer, "base.html", tab="boards", document=document)
