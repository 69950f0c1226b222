"""Answers to the organizers' questions: on a team's or a run's page, and as a board's filters."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, not_found
from bakeoff.domain.questions import answers, shown
from bakeoff.domain.submissions import runs
from bakeoff.models import Phase, Question, Submission
from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.answers import cell, filter_note
from bakeoff.reports.tables.sheet import Cell
from bakeoff.web.forms.questions import RunAnswersForm
from bakeoff.web.shortcuts import bind, form_page, on_run
from scoring.document import Asked, Document

#: A choice's name and address, and whether it is the current one.
_Choice = tuple[str, str, bool]


@on_run
def edit(request: HttpRequest, viewer: Viewer, run: Submission) -> HttpResponse:
    viewer.require_answering(run)
    fixed = not viewer.may_replace_answers(run)
    form = bind(request, RunAnswersForm, run, fixed=fixed)
    if not form.fields:
        raise not_found()
    frozen = _(
        "The results are frozen. You can give an answer that is missing, and replace a link by "
        "another. Only an organizer can change the rest."
    )
    return form_page(
        request,
        viewer,
        form,
        partial(runs.answer, viewer, run),
        back=run.get_absolute_url(),
        title=_("Answers for {run}").format(run=run),
        intro=frozen if fixed else "",
        tab="runs" if viewer.belongs_to(run.entry.team_id) else "manage",
    )


def listed(owner: answers.Owner) -> list[tuple[Question, Cell]]:
    """For questions/answers.html, as an insider sees them: each question, answered or not."""
    asked = answers.asked_of(owner)
    given = answers.of(owner) if asked else {}
    return [(each, cell(each.kind, given.get(each.slug, ""))) for each in asked]


def of_run(viewer: Viewer, run: Submission) -> dict[str, list[tuple[Question, Cell]]]:
    """The run's own and its team's, as far as the viewer may see them."""
    phase, team_id = run.board.phase, run.entry.team_id
    owners: dict[str, answers.Owner] = {"run_answers": run, "team_answers": run.team}
    return {
        name: [
            (question, answer)
            for question, answer in listed(owner)
            if viewer.sees_answer(question, phase, team_id)
            and (answer.text or (owner is run and viewer.is_insider(team_id)))
        ]
        for name, owner in owners.items()
    }


def in_address(request: HttpRequest) -> dict[str, str]:
    """The filters of this page, for the addresses that keep them."""
    return {shown.PREFIX + slug: text for slug, text in shown.filters_in(request.GET).items()}


def filters(
    request: HttpRequest, viewer: Viewer, phase: Phase, whole: Document, narrowed: Document
) -> dict[str, Any]:
    """What questions/filters.html and questions/filtered.html need.

    Nobody is offered a filter on a board where they see no answers but their own.
    """
    chosen = narrowed.get("filters", {})
    offered = whole.get("questions", ()) if viewer.sees_names(phase, None) else ()
    switches = [(each["label"], _choices(request, whole, each, chosen)) for each in offered]
    return {
        "filters": [(title, choices) for title, choices in switches if len(choices) > 1],
        "matches": bool(board_rows.runs(narrowed)),
        "filter_note": filter_note(narrowed),
        "unfiltered": _address(request, dict.fromkeys(chosen, "")),
    }


def _choices(
    request: HttpRequest, document: Document, question: Asked, chosen: Mapping[str, str]
) -> list[_Choice]:
    """Each answer that some run here has, in the organizers' order."""
    slug, offered = question["slug"], question["choices"]
    current = chosen.get(slug, "")
    given = {row.get("answers", {}).get(slug, "") for row in document["rows"]} if offered else set()
    given = (given | {current}) - {""}
    ordered = [each for each in offered if each in given] + sorted(given.difference(offered))
    return [
        (
            cell(question["kind"], each).text or _("All"),
            _address(request, {slug: each}),
            each == current,
        )
        for each in ("", *ordered)
    ]


def _address(request: HttpRequest, changes: Mapping[str, str]) -> str:
    changed = {shown.PREFIX + slug: text for slug, text in changes.items()} | {"page": ""}
    query = {key: text for key, text in (request.GET.dict() | changed).items() if text}
    return f"{request.path}?{urlencode(query)}" if query else request.path
