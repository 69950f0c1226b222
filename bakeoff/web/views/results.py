"""A phase's results as a whole, and the downloads made from them."""

from urllib.parse import urlencode

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, not_found
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.questions import shown as answers
from bakeoff.errors import Invalid, NotFound
from bakeoff.jobs import building, waiting
from bakeoff.models import Phase, Ranking
from bakeoff.reports import exports
from bakeoff.reports.tables import overview
from bakeoff.reports.tables.overview import RankedBoard, Standings, methods, previous
from bakeoff.responses import attachment
from bakeoff.web.shortcuts import in_task, page

_RUNS_PER_TABLE = 30
#: With more corpora than this, the page folds its long parts and links to the boards.
_FEW_CORPORA = 6
_PAPER_SECONDS = 300


class PreviousEditionForm(forms.Form):
    """A previous edition's best score for each corpus, as `?previous-CORPUS=`."""

    prefix = "previous"

    def __init__(self, standings: Standings, query: QueryDict) -> None:
        super().__init__(query)
        for subtask in standings.by_subtask:
            perfect = previous.ceiling(subtask)
            for corpus in subtask.by_corpus:
                self.fields[corpus.slug] = _score_field(corpus.name, perfect)

    @property
    def scores(self) -> dict[str, float]:
        """Those that were given and are valid."""
        self.is_valid()
        return {slug: value for slug, value in self.cleaned_data.items() if value is not None}


def _score_field(label: str, perfect: float | None) -> forms.FloatField:
    if perfect in (None, 1):
        outside = _("Give a score between 0 and 1. For 96.1 per cent, type 0.961.")
        invalid = _("Give a number, such as 0.961.")
    else:
        outside = invalid = _("Give a score between 0 and {most}.").format(most=f"{perfect:g}")
    return forms.FloatField(
        label=label,
        required=False,
        min_value=0 if perfect else None,
        max_value=perfect,
        error_messages={"min_value": outside, "max_value": outside, "invalid": invalid},
    )


@in_task
def latest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The last phase that has runs to show, or failing that the last one that may be seen."""
    visible = _visible_phases(viewer)
    if not visible:
        return page(request, viewer, "results/unreleased.html", tab="results")
    for phase in reversed(visible):
        standings = Standings.read(viewer, phase)
        if standings.runs:
            return _show(request, viewer, standings)
    return _show(request, viewer, Standings.read(viewer, visible[-1]))


@in_task
def of_phase(request: HttpRequest, viewer: Viewer, phase: str) -> HttpResponse:
    return _show(request, viewer, Standings.read(viewer, viewer.phase(phase)))


@in_task
def paper_zip(request: HttpRequest, viewer: Viewer, phase: str) -> FileResponse:
    standings = Standings.read(viewer, viewer.phase(phase))
    if not standings.runs:
        raise NotFound(_("This phase has no scored runs yet, so there is no paper to download."))
    form = PreviousEditionForm(standings, request.GET)
    for field in form:
        if field.errors:
            raise Invalid(f"{field.html_name}: {field.errors[0]}")
    file = waiting.obtain(
        viewer, building.PAPER, patience=_PAPER_SECONDS, phase=phase, earlier=form.scores
    )
    name = f"{viewer.task.slug}-{phase}-paper.zip"
    return FileResponse(file, as_attachment=True, filename=name)


@in_task
def export(
    request: HttpRequest, viewer: Viewer, phase: str, track: str, corpus: str, format: str
) -> HttpResponse:
    board = viewer.board(phase, track, corpus)
    runs = request.GET.get("runs") or Ranking.Runs.PRIMARY.value
    method, category = (request.GET.get(name, "") for name in ("significance", "category"))
    document = reading.leaderboard(viewer, board, runs=runs, method=method, category=category)
    ranked = RankedBoard(board, answers.filtered(document, answers.filters_in(request.GET)))
    return attachment(exports.board(ranked, format), exports.MEDIA_TYPES[format])


def _visible_phases(viewer: Viewer) -> list[Phase]:
    return [phase for phase in viewer.task.phases.all() if viewer.sees_board(phase)]


def _show(request: HttpRequest, viewer: Viewer, whole: Standings) -> HttpResponse:
    """One subtask at a time. The previous edition's scores, like the paper, are of them all."""
    context = {"tab": "results", "phases": _visible_phases(viewer), "phase": whole.phase}
    context["name"] = whole.name
    if not whole.boards:
        return page(request, viewer, "results/phase.html", **context)
    standings = _chosen(whole, request.GET.get("subtask", ""))
    form = PreviousEditionForm(whole, request.GET)
    shown = {corpus.slug for corpus in standings.by_corpus}
    given = {form.add_prefix(slug): score for slug, score in form.scores.items()}
    context |= {
        "standings": standings,
        "has_paper": bool(whole.runs),
        "subtasks": [each.subtask for each in whole.by_subtask],
        "folded": len(shown) > _FEW_CORPORA,
        "sections": overview.sections(standings, {}, _RUNS_PER_TABLE),
        "updating": any(each.document["updating"] for each in standings.boards),
        "metric_label": _(standings.metric.label),
        "formats": exports.LABELS.items(),
        "fields": [field for field in form if field.name in shown],
        "kept": [form[slug] for slug in form.scores if slug not in shown],
        "progress": previous.table(standings, form.scores),
        "query": urlencode(given),
        "methods": methods.paragraph(standings),
        "signatures": methods.signatures(standings),
    }
    return page(request, viewer, "results/phase.html", **context)


def _chosen(whole: Standings, slug: str) -> Standings:
    """The subtask that is asked for, or else the first that has runs."""
    fitting = [each for each in whole.by_subtask if slug in ("", each.subtask.slug)]
    if not fitting:
        raise not_found()
    return max(fitting, key=lambda each: bool(each.runs))
