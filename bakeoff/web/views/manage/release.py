"""Who sees a phase's results and gold, and freezing them."""

from functools import partial
from typing import Any

from django.http import FileResponse, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, require_unfrozen
from bakeoff.domain.leaderboards import release
from bakeoff.domain.writes import fresh
from bakeoff.jobs import building, waiting
from bakeoff.models import Edition, Phase
from bakeoff.reports import static_site
from bakeoff.web.forms.phases import ReleaseForm
from bakeoff.web.shortcuts import bind, confirm, for_organizers, form_page, page

_STATIC_SITE_SECONDS = 300


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    warnings = list(static_site.warnings(viewer.task))
    return page(request, viewer, "manage/release.html", archive_warnings=warnings)


@for_organizers
def as_static_site(request: HttpRequest, viewer: Viewer) -> FileResponse:
    file = waiting.obtain(viewer, building.STATIC_SITE, patience=_STATIC_SITE_SECONDS)
    return FileResponse(file, as_attachment=True, filename=f"{viewer.task.slug}-archive.zip")


@for_organizers
def edit(request: HttpRequest, viewer: Viewer, phase: str) -> HttpResponse:
    found = viewer.phase(phase)
    form = bind(request, ReleaseForm, found)

    def change(**settings: Any) -> None:
        viewer.preconditions.append(form.require_warned)
        release.release(viewer, found, **settings)

    title = _("Release {phase}").format(phase=found)
    back = reverse("release", args=[viewer.task.slug])
    return form_page(request, viewer, form, change, back=back, title=title, done=_("Saved."))


@for_organizers
def freeze(request: HttpRequest, viewer: Viewer, phase: str) -> HttpResponse:
    found = viewer.phase(phase)
    if request.method == "GET":
        require_unfrozen(found)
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
        warnings=release.freeze_warnings(found),
        watch=lambda: _at_stake(viewer, fresh(found)),
        button=_("Freeze"),
    )


def _at_stake(viewer: Viewer, phase: Phase) -> dict[str, object]:
    subtasks = viewer.task.subtasks.all()
    return {
        _("Frozen"): phase.is_frozen,
        _("Ranked by"): ", ".join(each.ranking_metric for each in subtasks),
        _("Significance method"): ", ".join(each.method_label for each in subtasks),
        _("Versions of imported scores"): Edition.objects.filter(test_set__phase=phase).count(),
        _("Warning"): " ".join(release.freeze_warnings(phase)),
    }
