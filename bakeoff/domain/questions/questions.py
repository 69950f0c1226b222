"""What organizers do to their questions."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Count, Max

from bakeoff.access import Viewer, find
from bakeoff.domain import names
from bakeoff.domain.questions import answers
from bakeoff.domain.writes import amend, fresh, in_words, line, organizing, record
from bakeoff.domain.writes import save as save_row
from bakeoff.errors import Invalid
from bakeoff.models import Event, Question
from scoring.language import gettext as _
from scoring.language import joined

MOST_QUESTIONS, MOST_CHOICES, LONGEST_CHOICE = 50, 100, 100


def save(
    viewer: Viewer,
    question: Question,
    *,
    replacing: Mapping[str, str] | None = None,
    **changes: Any,
) -> Question:
    """Add a question at the end, or change one.

    Answers stay as they were given, except those that `replacing` gives a new text for.
    """
    with organizing(viewer):
        is_new = question.pk is None
        before = question if is_new else fresh(question)
        kind, choices = changes.get("kind", before.kind), changes.get("choices", before.choices)
        changes["choices"] = checked_choices(kind, choices)
        names.require_visible(changes.get("label", before.label))
        if is_new:
            _add(viewer, question, changes)
            return question
        if changes.get("about", before.about) != before.about and before.answers.exists():
            raise Invalid(
                _("This question has answers, so it stays with those who gave them. Add a new one.")
            )
        notes = [amend(question, **changes)]
        notes += [_replace(question, old, new) for old, new in (replacing or {}).items()]
        if any(notes):
            record(viewer, Event.Action.EDITED, question, joined("; ", filter(None, notes)))
    return question


def checked_choices(kind: str, given: Sequence[str]) -> list[str]:
    choices = [line(each) for each in given if names.key(each)]
    if kind != Question.Kind.CHOICE:
        if choices:
            raise Invalid(_("Only a question whose answer is one of a list takes choices."))
    elif not 0 < len(choices) <= MOST_CHOICES:
        raise Invalid(_("Give between 1 and {count} choices.").format(count=MOST_CHOICES))
    elif max(map(len, choices)) > LONGEST_CHOICE:
        message = _("Shorten each choice to at most {count} characters.")
        raise Invalid(message.format(count=LONGEST_CHOICE))
    elif len({*map(names.key, choices)}) < len(choices):
        raise Invalid(_("Two choices are the same. Give each only once."))
    return choices


def strays(question: Question) -> dict[str, int]:
    """The answers that it no longer offers, and how many gave each."""
    if not question.offered:
        return {}
    others = question.answers.exclude(value__in=question.offered).order_by("value")
    return dict(others.values_list("value").annotate(Count("pk")))


def move(viewer: Viewer, pk: int, *, before: int) -> None:
    """Put a question ahead of another. Doing so twice changes nothing more."""
    with organizing(viewer):
        question, other = (find(viewer.task.questions.all(), pk=each) for each in (pk, before))
        order = list(viewer.task.questions.all())
        if order.index(question) <= order.index(other):
            return
        order.remove(question)
        order.insert(order.index(other), question)
        for position, each in enumerate(order):
            each.position = position
        Question.objects.bulk_update(order, ["position"])
        note = _("Now comes before “{question}”").format(question=other)
        record(viewer, Event.Action.EDITED, question, note)


def delete(viewer: Viewer, question: Question) -> None:
    """With its answers."""
    with organizing(viewer):
        note = _("Answers deleted: {count}").format(count=fresh(question).answers.count())
        record(viewer, Event.Action.DELETED, question, note)
        question.delete()


def _add(viewer: Viewer, question: Question, fields: Mapping[str, Any]) -> None:
    so_far = viewer.task.questions.aggregate(count=Count("pk"), last=Max("position", default=0))
    if so_far["count"] >= MOST_QUESTIONS:
        raise Invalid(_("A task can have at most {count} questions.").format(count=MOST_QUESTIONS))
    question.task, question.position = viewer.task, so_far["last"] + 1
    record(viewer, Event.Action.CREATED, save_row(question, **fields))


def _replace(question: Question, old: str, new: str) -> str:
    new = answers.checked(question.task, question.about, {question.slug: new})[question]
    if not new or not (count := question.answers.filter(value=old).update(value=new)):
        return ""
    message = _("Answers changed from “{old}” to “{new}”: {count}")
    return message.format(old=in_words(old), new=new, count=count)
