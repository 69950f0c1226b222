"""Checks, stores and reads answers. They come and go as text, by their questions' short names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from bakeoff.access import Viewer
from bakeoff.domain import names
from bakeoff.domain.writes import change, in_words, line
from bakeoff.errors import Forbidden, Invalid
from bakeoff.models import Answer, Question, Submission, Task, Team
from bakeoff.models.question import LONGEST_ANSWER
from bakeoff.text import is_link
from scoring.language import gettext as _
from scoring.language import joined

Given = Mapping[str, str]
Owner = Team | Submission

YES, NO = ("yes", "y", "true", "1", "是"), ("no", "n", "false", "0", "否")
_YES_NO = dict.fromkeys(YES, "yes") | dict.fromkeys(NO, "no")


def asked(task: Task, about: str) -> list[Question]:
    return list(task.questions.filter(about=about))


def asked_of(owner: Owner) -> list[Question]:
    team = owner if isinstance(owner, Team) else owner.team
    return list(Question.objects.filter(task=team.task_id, about=_about(owner)))


def of(owner: Owner) -> dict[str, str]:
    """Private ones too."""
    return of_each([owner])[owner.pk]


def of_each(owners: Iterable[Owner]) -> dict[int, dict[str, str]]:
    """Of teams or of runs, by id, in one query. Private ones too."""
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for pk, question, value in _stored(list(owners)):
        found[pk][question.slug] = value
    return found


def seen_by(viewer: Viewer, runs: Iterable[Submission]) -> dict[int, dict[str, str]]:
    """Like `of_each`, with only those that the viewer may see."""
    by_id = {run.pk: run for run in runs}
    found: dict[int, dict[str, str]] = defaultdict(dict)
    for pk, question, value in _stored(list(by_id.values())):
        if viewer.sees_answer(question, by_id[pk].board.phase, by_id[pk].entry.team_id):
            found[pk][question.slug] = value
    return found


def checked(task: Task, about: str, given: Given, *, complete: bool = False) -> dict[Question, str]:
    """The answers as they would be stored. If they must be `complete`, none required may lack."""
    questions = asked(task, about)
    found = _checked(questions, given, {})
    if complete:
        _require_answered(each for each in questions if not found.get(each))
    return found


def store(owner: Owner, given: Given) -> str:
    """Set these answers and leave the others. Returns what changed, in words for the audit log.

    An empty answer takes one back. So a required question that came later stops nothing, but once
    answered it stays so. Call this under the task's lock.
    """
    changes = changed(owner, given)
    _require_answered(question for question, (_old, new) in changes.items() if not new)
    for question, (_old, new) in changes.items():
        if new:
            owner.answers.update_or_create(question=question, defaults={"value": new})
        else:
            owner.answers.filter(question=question).delete()
    notes = (change(each.label, *map(in_words, texts)) for each, texts in changes.items())
    return joined("; ", notes)


def changed(owner: Owner, given: Given) -> dict[Question, tuple[str, str]]:
    """The old and the new answer, wherever these would make a difference."""
    if not given:
        return {}
    before = of(owner)
    return {
        question: (old, new)
        for question, new in _checked(asked_of(owner), given, before).items()
        if new != (old := before.get(question.slug, ""))
    }


def require_only_additions(run: Submission, given: Given) -> None:
    """All that a team may do after the freeze: fill a gap, or follow a link that has moved."""
    for question, (old, new) in changed(run, given).items():
        if old and not (is_link(old) and is_link(new)):
            message = _("The results are frozen, so only an organizer can change “{question}” now.")
            raise Forbidden(message.format(question=question))


def spelled(question: Question, text: str) -> str:
    """As the question spells this answer, if it offers it."""
    wanted = names.key(text)
    if question.kind == Question.Kind.YES_NO:
        wanted = _YES_NO.get(wanted, wanted)
    return next((each for each in question.offered if names.key(each) == wanted), line(text))


def _about(owner: Owner) -> str:
    return Question.About.TEAM if isinstance(owner, Team) else Question.About.RUN


def _stored(owners: list[Owner]) -> list[tuple[int, Question, str]]:
    if not owners:
        return []
    about = _about(owners[0])
    rows = Answer.objects.filter(**{f"{about}__in": owners}).select_related("question")
    return [
        (getattr(each, f"{about}_id"), each.question, each.value)
        for each in rows.order_by("question")
    ]


def _checked(questions: list[Question], given: Given, before: Given) -> dict[Question, str]:
    """An answer that was given `before` may stay, though its question no longer offers it."""
    known = {each.slug: each for each in questions}
    if unknown := [slug for slug in given if slug not in known]:
        message = _("There is no question “{name}” here. The questions are: {known}.")
        raise Invalid(message.format(name=in_words(unknown[0]), known=", ".join(known) or "–"))
    return {
        question: text if (text := given[slug]) == before.get(slug) else _valid(question, text)
        for slug, question in known.items()
        if slug in given
    }


def _valid(question: Question, text: str) -> str:
    if len(text := line(text)) > LONGEST_ANSWER:
        message = _("Shorten the answer to “{question}” to at most {count} characters.")
        raise Invalid(message.format(question=question, count=LONGEST_ANSWER))
    if not names.key(text):
        return ""
    text = spelled(question, text)
    if question.offered and text not in question.offered:
        message = _("The answer to “{question}” ({name}) must be one of: {known}.")
        known = ", ".join(question.offered)
        raise Invalid(message.format(question=question, name=question.slug, known=known))
    return text


def _require_answered(unanswered: Iterable[Question]) -> None:
    if lacking := [each for each in unanswered if each.required]:
        listed = ", ".join(f"“{each}” ({each.slug}={_example(each)})" for each in lacking)
        message = _("The organizers need an answer to {questions}.")
        raise Invalid(message.format(questions=listed))


def _example(question: Question) -> str:
    return "|".join(question.offered) or "…"
