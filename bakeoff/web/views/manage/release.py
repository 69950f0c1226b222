"""Who sees a phase's results and gold, and freezing them."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain import release
from bakeoff.web.forms.tasks import ReleaseForm
from bakeoff.web.shortcuts import bind, confirm, for_organizers, form_page, page


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return page(request, viewer, "manage/release.html")


@for_organizers
def edit(request: HttpRequest, viewer: Viewer, phase: str) -> HttpResponse:
    found = viewer.phase(phase)
    form, act = bind(request, ReleaseForm, found), partial(release.release, viewer, found)
    title, back = (
        _("Release {phase}").format(phase=found),
        reverse("release", args=[found.task.slug]),
    )
    return form_page(request, viewer, form, act, back=back, title=title)


@for_organizers
def freeze(request: HttpRequest, viewer: Viewer, phase: str) -> HttpResponse:
    found = viewer.phase(phase)
    return confirm(
        request,
        viewer,
        partial(release.freeze, viewer, found),
        back=reverse("release", args=[viewer.task.slug]),
        done=_("The official results are frozen."),
        title=_("Freeze the results of {phase}?").format(phase=found),
        intro=_(
            "This cannot be undone. Its boards become official: no correction, disqualification "
            "or later run will change them. Who may see them is still yours to decide."
        ),
        button=_("Freeze"),
    )
