"""Scores that an organizer made elsewhere, and the runs to make them from."""

from functools import partial

from django.contrib import messages
from django.forms import Form
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find, require_unfrozen
from bakeoff.domain.leaderboards.imported import cautions, editions, tables
from bakeoff.jobs import downloads
from bakeoff.models import TestSet
from bakeoff.web.forms.guard import Guard, Watch
from bakeoff.web.forms.imported import RankingForm, TableForm
from bakeoff.web.shortcuts import bind, carry_out, for_organizers, form_page, page, refusals
from scoring.files.records_fields import quoted
from scoring.imported.table import MOST_COLUMNS


@for_organizers
def index(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set, form = viewer.test_set(phase, corpus), bind(request, TableForm)
    guard = Guard(request, form, _watch(test_set))
    if form.is_valid():

        def take() -> None:
            file, lower = form.cleaned_data["file"], [form.cleaned_data["lower"]]
            for warning in tables.take(viewer, test_set, file, lower=lower):
                messages.warning(request, warning)

        with refusals(form):
            carry_out(request, viewer, guard, take, _("The scores are imported."))
            return redirect(_home(test_set))
    context = {
        "test_set": test_set,
        "imports": editions.current(test_set),
        "editions": test_set.editions.reverse(),
        "boards": viewer.boards().filter(test_set=test_set),
        "warnings": list(cautions.of_test_set(test_set)),
    }
    return page(request, viewer, "imported/index.html", form=form, guard=guard, **context)


@for_organizers
def download(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> FileResponse:
    return downloads.all_runs(viewer, viewer.test_set(phase, corpus))


@for_organizers
def ranking(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set = _unfrozen(request, viewer, phase, corpus)
    return form_page(
        request,
        viewer,
        bind(request, RankingForm, test_set),
        partial(editions.rank_by, viewer, test_set),
        back=_home(test_set),
        done=_("Saved."),
        title=f"{_('Ranked by')} · {test_set}",
        intro=_(
            "An imported column ranks this test set on every track, and runs that it does not "
            "rate have no rank. Primary runs and the overall ranking stay as they are."
        ),
        watch=_watch(test_set),
    )


@for_organizers
def remove(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> HttpResponse:
    test_set, column = _unfrozen(request, viewer, phase, corpus), request.GET.get("column", "")
    if request.method == "GET":
        editions.require_column(test_set, column)
    ranks = column == editions.current(test_set).rank_by
    return form_page(
        request,
        viewer,
        bind(request, Form),
        partial(editions.remove, viewer, test_set, column),
        back=_home(test_set),
        done=_("The column is removed."),
        title=_("Remove the column “{name}”?").format(name=column),
        intro=_("It leaves the boards. Going back to an earlier version brings it back."),
        warnings=[_("The scorer's metric will rank the boards again.")] if ranks else [],
        button=_("Remove"),
        watch=_watch(test_set),
    )


@for_organizers
def restore(
    request: HttpRequest, viewer: Viewer, phase: str, corpus: str, number: int
) -> HttpResponse:
    test_set = _unfrozen(request, viewer, phase, corpus)
    imports = find(test_set.editions.all(), number=number).imports
    intro = _("Its imported columns: {names}. It is ranked by {metric}.").format(
        names=quoted([each.name for each in imports.columns], MOST_COLUMNS),
        metric=quoted([imports.rank_by]) if imports.rank_by else _("the scorer's metric"),
    )
    return form_page(
        request,
        viewer,
        bind(request, Form),
        partial(editions.restore, viewer, test_set, number),
        back=_home(test_set),
        done=_("Saved."),
        title=_("Go back to version {number}?").format(number=number),
        intro=intro,
        button=_("Go back to it"),
        watch=_watch(test_set),
    )


def _unfrozen(request: HttpRequest, viewer: Viewer, phase: str, corpus: str) -> TestSet:
    test_set = viewer.test_set(phase, corpus)
    if request.method == "GET":
        require_unfrozen(test_set.phase)
    return test_set


def _home(test_set: TestSet) -> str:
    phase = test_set.phase
    return reverse("imported-scores", args=[phase.task.slug, phase.slug, test_set.corpus.slug])


def _watch(test_set: TestSet) -> Watch:
    return lambda: {_("The version of the imported scores"): editions.number(test_set)}
