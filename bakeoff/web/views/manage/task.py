"""The task as a whole: creating, publishing and its own settings."""

from functools import partial

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.evaluation import evaluations
from bakeoff.domain.setup import checklist, corrections, subtasks, tasks
from bakeoff.domain.setup.bundles import exporting, importing, report, sources
from bakeoff.domain.writes import fresh
from bakeoff.models import Team
from bakeoff.responses import streamed
from bakeoff.web import shortcuts
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.tasks import BundleForm, NewTaskForm, ScoringForm, TaskForm
from bakeoff.web.shortcuts import (
    bind,
    carry_out,
    confirm_deletion,
    for_organizers,
    form_page,
    page,
    perform,
    refusals,
)
from scoring.files import limits


def create(request: HttpRequest) -> HttpResponse:
    user = access.require_task_creator(request.user)
    form = bind(request, NewTaskForm)
    if form.is_valid():
        with refusals(form):
            blank = subtasks.unsaved(form.cleaned_data.pop("kind"))
            return redirect("manage", tasks.create(user, blank, **form.cleaned_data).task.slug)
    return page(request, None, "manage/new.html", form=form)


def import_bundle(request: HttpRequest) -> HttpResponse:
    user = access.require_task_creator(request.user)
    form = bind(request, BundleForm)
    limit = _("Up to {size}.").format(size=filesizeformat(limits().sent))
    field = form.fields["file"]
    field.help_text = f"{field.help_text} {limit} {sources.large_bundle_advice()}"
    if form.is_valid():
        with refusals(form), sources.from_upload(form.cleaned_data["file"]) as bundle:
            slug = form.cleaned_data["slug"]
            done = importing.import_task(user, bundle, slug=slug, draft=True, alone=True)
            for note in done.people:
                messages.warning(request, note)
            return redirect("manage", done.task.slug)
    return page(request, None, "manage/new.html", form=form, is_bundle=True)


@for_organizers
def overview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    task = viewer.task
    return page(
        request,
        viewer,
        "manage/overview.html",
        missing=checklist.missing(task),
        warnings=checklist.warnings(task),
        report=report.read(viewer),
        is_correcting=corrections.pending(task).exists(),
        teams=task.teams.count(),
        waiting=task.teams.filter(status=Team.Status.WAITING).count(),
        runs=viewer.runs().count(),
        failures=evaluations.failed(viewer).count(),
    )


@require_POST
@for_organizers
def publish(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    back, done = reverse("manage", args=[viewer.task.slug]), _("The task is published.")
    return perform(request, partial(tasks.publish, viewer), back=back, done=done)


@require_POST
@for_organizers
def preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    request.session[shortcuts.PREVIEW] = viewer.task.slug
    return redirect(viewer.task)


@for_organizers
def export(request: HttpRequest, viewer: Viewer) -> FileResponse:
    return streamed(exporting.export_task(viewer), "application/zip")


@for_organizers
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    act = partial(tasks.delete, viewer)
    return confirm_deletion(request, viewer, viewer.task, act, back=reverse("home"))


@for_organizers
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = bind(request, TaskForm, viewer.task)
    guard = Guard(request, form)
    if form.is_valid():
        with refusals(form):
            carry_out(request, viewer, guard, partial(tasks.edit, viewer, **form.cleaned_data))
            return redirect("setup", fresh(viewer.task).slug)
    context = {"back": reverse("setup", args=[viewer.task.slug]), "title": _("Settings")}
    return page(request, viewer, "forms/page.html", form=form, guard=guard, **context)


@for_organizers
def scoring(request: HttpRequest, viewer: Viewer, subtask: str = "") -> HttpResponse:
    scored = viewer.subtask(subtask) if subtask else viewer.task.main
    if scored.runs_program:
        return redirect("programs", viewer.task.slug, scored.slug)
    form = bind(request, ScoringForm, scored)
    waiting = _("A change is waiting for its switch. This form shows it; the boards do not.")
    return form_page(
        request,
        viewer,
        form,
        lambda **_typed: subtasks.set_scoring(viewer, scored, **form.settings()),
        warnings=[waiting] if scored.proposed_scoring else [],
        back=reverse("setup", args=[viewer.task.slug]),
        title=f"{_('Scoring')} · {scored}" if viewer.task.has_subtasks else _("Scoring"),
        intro=_(
            "A new metric or method reranks the boards at once. New options rescore every run, "
            "and then the whole change waits until you switch. Frozen results do not change."
        ),
    )


@require_POST
@for_organizers
def remove_organizer(request: HttpRequest, viewer: Viewer, user: int) -> HttpResponse:
    back = reverse("home") if user == viewer.user.pk else reverse("setup", args=[viewer.task.slug])
    return perform(request, partial(tasks.remove_organizer, viewer, user), back=back)
