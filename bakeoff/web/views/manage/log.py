"""The audit log."""

from django.http import HttpRequest, HttpResponse

from bakeoff.access import Viewer
from bakeoff.models import Acceptance
from bakeoff.web.shortcuts import for_organizers, page, paginate


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    of_licences = "licences" in request.GET
    accepted = Acceptance.objects.filter(corpus__task=viewer.task).select_related("user", "corpus")
    rows = accepted.order_by("-id") if of_licences else viewer.task.events.select_related("actor")
    listed = paginate(request, rows)
    return page(request, viewer, "manage/log.html", page=listed, of_licences=of_licences)
