"""The organizers' form for a question, and the fields in which teams answer."""

import hashlib
from typing import Any

from django import forms
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from bakeoff.domain.questions import answers, questions
from bakeoff.domain.questions.shown import PREFIX
from bakeoff.models import Question, Submission
from bakeoff.models.question import LONGEST_ANSWER
from bakeoff.reports.tables.answers import cell
from bakeoff.text import is_link
from bakeoff.web.forms.base import EditForm, RowForm


class QuestionForm(RowForm):
    model = Question
    names = ["label", "slug", "help", "about", "kind", "choices", "required", "shown"]
    help = {
        "label": _("Such as “Model size”. It also heads the column, so keep it short."),
        "slug": _("For scripts, as in --answer size=7B. Changing it breaks those that use it."),
        "help": _("Shown beneath the field in which teams answer."),
        "kind": _("A text that is a web address becomes a link. The other kinds become filters."),
        "required": _("A new team or run is then refused without one. Existing ones carry on."),
        "shown": _(
            "Whoever sees a team's name then sees its answers, those already given too. "
            "Otherwise only the team and the organizers do."
        ),
    }

    choices = forms.CharField(
        label=_("Choices"),
        required=False,
        widget=forms.Textarea,
        help_text=_("For “One of a list”: one on each line. Removing one deletes no answer."),
    )

    def __init__(self, row: Question | None = None, **kwargs: Any) -> None:
        super().__init__(row, **kwargs)
        self._strays = {}
        for text, count in (questions.strays(row) if row else {}).items():
            name = f"stray-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
            self._strays[name] = text
            self.fields[name] = _stray_field(self.row, text, count)
        self.order_fields(list(self._strays))

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"choices": "\n".join(self.row.choices)}

    def typed(self) -> dict[str, Any]:
        return super().typed() | {"choices": "\n".join(self.cleaned_data["choices"])}

    def clean_choices(self) -> list[str]:
        return list(self.cleaned_data["choices"].splitlines())

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        data["replacing"] = {
            old: new for name, old in self._strays.items() if (new := data.pop(name, ""))
        }
        return data


def _stray_field(question: Question, text: str, count: int) -> forms.Field:
    label = ngettext(
        "{count} answer, “{answer}”, is no longer among the choices",
        "{count} answers, “{answer}”, are no longer among the choices",
        count,
    )
    change = gettext("Change to “{answer}”")
    return forms.ChoiceField(
        label=label.format(count=count, answer=cell("yes-no", text).text),
        required=False,
        choices=[("", gettext("Keep as given"))]
        + [(each, change.format(answer=words)) for each, words in _options(question)],
    )


class AnsweringForm(EditForm):
    """A form that ends with questions. What was answered is cleaned to `answers`."""

    _questions: tuple[Question, ...] = ()

    def put(self, asked: list[Question], *, insists: bool = True) -> None:
        """Add a field for each. A row that has not answered a required one can still be edited."""
        self._questions = tuple(asked)
        given = self._given()
        for question in asked:
            name, before = PREFIX + question.slug, given.get(question.slug, "")
            is_due = bool(before) if self.row else insists
            self.fields[name] = _field(question, before, required=question.required and is_due)
            self.initial[name] = before

    def stored(self) -> dict[str, Any]:
        return super().stored() | self._stored_answers()

    def typed(self) -> dict[str, Any]:
        sent = {PREFIX + slug: text for slug, text in self.cleaned_data["answers"].items()}
        return super().typed() | self._stored_answers() | sent

    def clean(self) -> dict[str, Any]:
        """A field that the page did not have, or had locked, changes nothing."""
        super().clean()
        data, fields = self.cleaned_data, {PREFIX + each.slug: each for each in self._questions}
        typed = {name: data.pop(name, "") for name in fields}
        data["answers"] = {fields[name].slug: typed[name] for name in typed if name in self.data}
        return data

    def _given(self) -> dict[str, str]:
        return answers.of(self.row) if self.row and self._questions else {}

    def _stored_answers(self) -> dict[str, str]:
        given = self._given()
        return {PREFIX + each.slug: given.get(each.slug, "") for each in self._questions}


class RunAnswersForm(AnsweringForm, RowForm):
    """If the run's answers are `fixed`, the fields that cannot change are locked."""

    model = Submission
    names: list[str] = []

    def __init__(self, run: Submission, *, fixed: bool = False, **kwargs: Any) -> None:
        super().__init__(run, **kwargs)
        self.put(answers.asked_of(run))
        for name, before in self._stored_answers().items():
            is_locked = fixed and bool(before) and not is_link(before)
            # A page from before the freeze still sends it, and a change must then be refused.
            self.fields[name].disabled = is_locked and name not in self.data


def _field(question: Question, before: str, *, required: bool) -> forms.Field:
    if question.shown:
        audience = gettext("Shown with your name on the leaderboards.")
    else:
        audience = gettext("Only your team and the organizers see it.")
    sentences = [audience]
    if question.required and not required:
        sentences.append(gettext("The organizers need this answer, but it can be given later."))
    lines = filter(None, [question.help, " ".join(sentences)])
    shared: dict[str, Any] = {
        "label": question.label,
        "help_text": format_html_join(mark_safe("<br>"), "{}", zip(lines)),
        "required": required,
        "error_messages": {
            "required": gettext("The organizers need an answer to {questions}.").format(
                questions=f"“{question}”"
            )
        },
    }
    if not question.offered:
        return forms.CharField(max_length=LONGEST_ANSWER, **shared)
    options = [("", "–" if question.required else gettext("No answer")), *_options(question)]
    if before and before not in question.offered:
        options.append((before, gettext("{answer} (no longer offered)").format(answer=before)))
    return forms.ChoiceField(choices=options, **shared)


def _options(question: Question) -> list[tuple[str, str]]:
    return [(each, cell(question.kind, each).text) for each in question.offered]
