"""What goes out as the organizer gave it: attachments, and the input's own file."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, not_found
from bakeoff.domain.setup import attachments, given_inputs
from bakeoff.domain.writes import fresh
from bakeoff.models import Attachment, StoredFile
from bakeoff.web.forms.attachments import AttachmentForm, GivenInputForm
from bakeoff.web.shortcuts import bind, confirm, for_organizers, form_page, page


@for_organizers
def index(request: HttpRequest, viewer: Viewer, corpus: str) -> HttpResponse:
    found = viewer.corpus(corpus)
    return page(
        request,
        viewer,
        "manage/attachments.html",
        corpus=found,
        attachments=found.attachments.select_related("file"),
        warnings=list(attachments.warnings(viewer.task)),
    )


@for_organizers
def edit(
    request: HttpRequest, viewer: Viewer, corpus: str, attachment: int | None = None
) -> HttpResponse:
    row = None if attachment is None else viewer.attachment(corpus, attachment)
    return form_page(
        request,
        viewer,
        bind(request, AttachmentForm, row),
        partial(attachments.save, viewer, row or Attachment(corpus=viewer.corpus(corpus))),
        back=reverse("attachments", args=[viewer.task.slug, corpus]),
        done=_("Saved."),
        title=str(row or _("Add a file or a link")),
        watch=lambda: {_("File"): identified(fresh(row).file)} if row else {},
    )


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, corpus: str, attachment: int) -> HttpResponse:
    row = viewer.attachment(corpus, attachment)
    return confirm(
        request,
        viewer,
        partial(attachments.delete, viewer, row),
        back=reverse("attachments", args=[viewer.task.slug, corpus]),
        title=_("Delete {name}?").format(name=row),
        intro=_("This cannot be undone."),
        button=_("Delete"),
        watch=lambda: {_("File"): identified(fresh(row).file), _("Link"): row.url},
    )


@for_organizers
def offer_input(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set = viewer.test_set(phase, corpus)
    if test_set.version.input is None:
        raise not_found()
    risk = given_inputs.risk(test_set.version)
    intro = _(
        "Participants get the test input in a clean form. They can also have “{name}” exactly as "
        "you gave it. This choice is for that file alone, and not for one that corrects it."
    )
    return form_page(
        request,
        viewer,
        bind(request, GivenInputForm, test_set),
        partial(given_inputs.decide, viewer, test_set),
        back=reverse("test-set", args=[viewer.task.slug, phase, corpus]),
        done=_("Saved."),
        title=f"{_('Input as given')} · {test_set}",
        intro=intro.format(name=test_set.version.input),
        warnings=[risk] if risk else [],
        watch=lambda: {_("Test input"): identified(fresh(test_set).version.input)},
    )


def identified(file: StoredFile | None) -> str | None:
    return f"{file} ({file.sha256[:8]})" if file else None
