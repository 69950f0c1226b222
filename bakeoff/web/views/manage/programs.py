"""A subtask's scoring programs: upload one, try it, choose its columns and use it."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from bakeoff.access import Viewer, find, not_found
from bakeoff.domain import files
from bakeoff.domain.evaluation import workers
from bakeoff.domain.setup import corrections, programs, trying, wording
from bakeoff.domain.writes import fresh
from bakeoff.models import Program, Subtask, Trial
from bakeoff.responses import streamed
from bakeoff.web.forms.guard import Guard
from bakeoff.web.forms.programs import ProgramForm, TrialForm, UseForm
from bakeoff.web.shortcuts import bind, carry_out, confirm_deletion, for_organizers, page, refusals


@for_organizers
def index(request: HttpRequest, viewer: Viewer, subtask: str) -> HttpResponse:
    scored, form = viewer.subtask(subtask), bind(request, ProgramForm)
    if not scored.runs_program:
        raise not_found()
    if form.is_valid():
        with refusals(form):
            warn = partial(messages.warning, request)
            program = programs.upload(viewer, scored, form.cleaned_data["file"], warn)
            return redirect("program", viewer.task.slug, subtask, program.pk)
    return _page(
        request,
        viewer,
        scored,
        "manage/programs.html",
        form=form,
        programs=scored.programs.select_related("file").reverse(),
        present=programs.in_use(scored),
        coming=programs.in_use(scored.intended),
        facts=wording.options(scored),
    )


@for_organizers
def detail(request: HttpRequest, viewer: Viewer, subtask: str, program: int) -> HttpResponse:
    found = viewer.program(subtask, program)
    trials = found.trials.select_related("sample", "version__test_set").reverse()
    trial = _named_trial(request, found) or trials.first()
    test_sets = list(viewer.test_sets().filter(corpus__subtask=found.subtask))
    samples, initial = trying.samples(found), trying.suggested(found)
    if trial:
        initial = trying.after(trial) | {"test_set": trial.version.test_set_id}
    if tried := trial.sample if trial else next(iter(samples), None):
        alike = (each.pk for each in samples if each.sha256 == tried.sha256)
        initial = initial | {"sample": next(alike, None)}
    form = bind(request, TrialForm, test_sets, samples, initial=initial)
    if form.is_valid():
        with refusals(form):
            started = trying.start(viewer, found, **form.trial())
            return redirect(f"{request.path}?trial={started.pk}")
    return _page(
        request,
        viewer,
        found.subtask,
        "manage/program.html",
        program=found,
        form=form if test_sets else None,
        trial=trial,
        trials=trials[:20],
        overrides={each.corpus: wording.settings(trying.overridden(each)) for each in test_sets},
    )


@for_organizers
def use(request: HttpRequest, viewer: Viewer, subtask: str, program: int) -> HttpResponse:
    found = viewer.program(subtask, program)
    scored, trial = found.subtask, _named_trial(request, found)
    options = trying.after(trial) if trial else trying.suggested(found)
    outcome = trial.outcome if trial and trial.outcome.scores else trying.last_outcome(found)
    form = bind(request, UseForm, scored, options, outcome)
    guard = Guard(request, form, lambda: wording.program_and_columns(fresh(scored).intended))
    back = reverse("programs", args=[viewer.task.slug, subtask])
    if form.is_valid():
        with refusals(form):
            carry_out(
                request, viewer, guard, partial(programs.adopt, viewer, found, form.options())
            )
            if fresh(scored).proposed_scoring:
                return redirect("correction", viewer.task.slug)
            return redirect(back)
    context = {"program": found, "form": form, "guard": guard, "back": back}
    return _page(request, viewer, scored, "manage/program_use.html", **context)


@for_organizers
def download(request: HttpRequest, viewer: Viewer, subtask: str, program: int) -> HttpResponseBase:
    return streamed(files.opened(viewer.program(subtask, program).file), "application/zip")


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, subtask: str, program: int) -> HttpResponse:
    found = viewer.program(subtask, program)
    act, back = partial(programs.delete, viewer, found), [viewer.task.slug, subtask]
    return confirm_deletion(request, viewer, found.file, act, back=reverse("programs", args=back))


def _named_trial(request: HttpRequest, program: Program) -> Trial | None:
    number = request.GET.get("trial", "")
    if number.isascii() and number.isdecimal() and len(number) < 18:
        return find(program.trials.all(), pk=number)
    return None


def _page(
    request: HttpRequest, viewer: Viewer, subtask: Subtask, template: str, **context: Any
) -> HttpResponse:
    return page(
        request,
        viewer,
        template,
        subtask=subtask,
        sandbox_problem=workers.sandbox_problem(),
        is_correcting=corrections.pending(viewer.task).exists(),
        **context,
    )
