"""The images of a task's pages."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer
from bakeoff.domain.setup import images
from bakeoff.domain.writes import fresh
from bakeoff.models import Image
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.images import ImagesForm, ReplacementForm
from bakeoff.web.shortcuts import (
    bind,
    carry_out,
    confirm,
    for_organizers,
    form_page,
    page,
    refusals,
)
from bakeoff.web.views.manage.attachments import identified


@for_organizers
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bind(request, ImagesForm)
    guard = Guard(request, form)
    if form.is_valid():
        with refusals(form):
            upload = partial(images.upload, viewer, **form.cleaned_data)
            carry_out(request, viewer, guard, upload, _("Saved."))
            return redirect("images", viewer.task.slug)
    return page(
        request,
        viewer,
        "manage/images.html",
        form=form,
        guard=guard,
        images=viewer.task.images.select_related("file"),
        uses=images.uses(viewer.task),
        warnings=list(images.warnings(viewer.task)),
    )


@for_organizers
def replace(request: HttpRequest, viewer: Viewer, image: str) -> HttpResponse:
    row = viewer.image(image)
    return form_page(
        request,
        viewer,
        bind(request, ReplacementForm),
        partial(images.replace, viewer, row),
        back=reverse("images", args=[viewer.task.slug]),
        done=_("Saved."),
        title=_("Replace {name}").format(name=row),
        intro=_("The name stays, so every page that shows this image will show the new one."),
        watch=partial(_file_of, row),
    )


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, image: str) -> HttpResponse:
    row = viewer.image(image)
    titles = images.uses(viewer.task).get(row.name, [])
    return confirm(
        request,
        viewer,
        partial(images.delete, viewer, row),
        back=reverse("images", args=[viewer.task.slug]),
        title=_("Delete {name}?").format(name=row),
        intro=_("This cannot be undone."),
        warnings=[_("“{title}” shows this image.").format(title=title) for title in titles],
        button=_("Delete"),
        watch=partial(_file_of, row),
    )


def _file_of(image: Image) -> dict[str, object]:
    return {_("File"): identified(fresh(image).file)}
