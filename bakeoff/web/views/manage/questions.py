"""The organizers' questions for teams and for runs."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from bakeoff.access import Viewer, find
from bakeoff.domain.questions import questions
from bakeoff.models import Question
from bakeoff.web.forms.questions import QuestionForm
from bakeoff.web.shortcuts import bind, confirm, for_organizers, form_page, perform


@for_organizers
def edit(request: HttpRequest, viewer: Viewer, question: int | None = None) -> HttpResponse:
    """A change that leaves answers outside the choices leads back here, to decide on those."""
    row = None if question is None else find(viewer.task.questions.all(), pk=question)
    before = questions.strays(row) if row else {}
    response = form_page(
        request,
        viewer,
        bind(request, QuestionForm, row),
        partial(questions.save, viewer, row or Question()),
        back=reverse("setup", args=[viewer.task.slug]),
        done=_("Saved."),
        title=str(row or _("Add a question")),
    )
    if row and isinstance(response, HttpResponseRedirect) and {*questions.strays(row)} - {*before}:
        message = _(
            "Some answers are no longer among the choices. They stay as they were given, unless "
            "you change them below."
        )
        messages.warning(request, message)
        return HttpResponseRedirect(request.path)
    return response


@require_POST
@for_organizers
def move(request: HttpRequest, viewer: Viewer, question: int, before: int) -> HttpResponse:
    back = reverse("setup", args=[viewer.task.slug], fragment="questions")
    return perform(request, partial(questions.move, viewer, question, before=before), back=back)


@for_organizers
def delete(request: HttpRequest, viewer: Viewer, question: int) -> HttpResponse:
    row = find(viewer.task.questions.all(), pk=question)
    intro = _(
        "Its answers ({count}) are deleted with it, on frozen boards too. This cannot be undone."
    )
    return confirm(
        request,
        viewer,
        partial(questions.delete, viewer, row),
        back=reverse("setup", args=[viewer.task.slug]),
        title=_("Delete the question “{question}”?").format(question=row),
        intro=intro.format(count=row.answers.count()),
        button=_("Delete"),
        watch=lambda: {_("The number of answers"): row.answers.count()},
    )


def listed(viewer: Viewer) -> list[dict[str, object]]:
    """The rows of questions/setup.html, each with its neighbours."""
    rows = list(viewer.task.questions.all())
    return [
        {
            "question": each,
            "answers": each.answers.count(),
            "has_strays": bool(questions.strays(each)),
            "above": above,
            "below": below,
        }
        for above, each, below in zip([None, *rows], rows, [*rows[1:], None], strict=False)
    ]
