"""Puts a notice into words for its reader, as things stand now. No notice ever holds a score."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from bakeoff import zones
from bakeoff.access import Viewer
from bakeoff.domain.notices import reminders
from bakeoff.models import Notice, Submission, Team

About = Notice.About


@dataclass(frozen=True)
class Words:
    headline: str
    #: The page with more about it.
    path: str
    #: Paragraphs of plain text.
    details: tuple[str, ...] = ()
    #: What an organizer wrote.
    markdown: str = ""


def word(viewer: Viewer, notice: Notice) -> Words | None:
    """In the active language. None if there is nothing to say any more."""
    return _WORDINGS[notice.about](viewer, notice)


def _status(viewer: Viewer, notice: Notice) -> Words:
    headline, advice = {
        Team.Status.APPROVED: (
            _("Your team “{team}” is admitted"),
            _("You can download the data and upload runs while a phase is open."),
        ),
        Team.Status.REJECTED: (
            _("Your team “{team}” is not admitted"),
            _("If you think that this is a mistake, ask the organizers."),
        ),
        Team.Status.WAITING: (
            _("Your team “{team}” is waiting for approval again"),
            _("It cannot upload runs until an organizer admits it."),
        ),
    }[Team.Status(notice.team.status)]
    return Words(headline.format(team=notice.team), notice.team.get_absolute_url(), (advice,))


def _waiting(viewer: Viewer, notice: Notice) -> Words:
    headline = _("The team “{team}” is waiting for approval").format(team=notice.team)
    path = reverse("teams", args=[viewer.task.slug])
    return Words(headline, path, _paragraphs(notice.team.affiliation))


def _failure(viewer: Viewer, notice: Notice) -> Words:
    """A program's log stays on the run's page: a mail cannot be taken back, as its sharing can."""
    assert notice.run
    run, failed = notice.run, notice.run.evaluation
    message = failed.outcome.message if failed.report and viewer.sees_message(run) else ""
    quota = "" if run.charged_to_id else _("It does not count against your quota.")
    headline = _("Your run {run} could not be scored")
    return _of_run(run, headline, failed.error and _(failed.error), message, quota)


def _rescoring(viewer: Viewer, notice: Notice) -> Words:
    headline = _("Some of your runs could not be scored again")
    advice = _(
        "The data or the scoring has changed, so all runs were scored again. "
        "Each run's page says why it failed."
    )
    return Words(headline, reverse("my-runs", args=[viewer.task.slug]), (advice,))


def _move(viewer: Viewer, notice: Notice) -> Words:
    assert notice.run
    headline = _("Your run {run} was moved to the track “{track}”")
    return _of_run(notice.run, headline, _because(notice.run.move_reason))


def _standing(viewer: Viewer, notice: Notice) -> Words:
    assert notice.run
    if notice.run.is_counted:
        return _of_run(notice.run, _("Your run {run} counts again"))
    return _of_run(notice.run, _("Your run {run} is disqualified"), _because(notice.run.reason))


def _bar(viewer: Viewer, notice: Notice) -> Words:
    assert notice.corpus
    if notice.team.barred_from.contains(notice.corpus):
        headline = _("Your team is barred from {corpus}")
        advice = _("It cannot upload runs there. Those that are not frozen are disqualified.")
    else:
        headline = _("Your team is no longer barred from {corpus}")
        advice = _("The runs that the bar disqualified count again, unless they are frozen.")
    return Words(headline.format(corpus=notice.corpus), notice.team.get_absolute_url(), (advice,))


def _release(viewer: Viewer, notice: Notice) -> Words:
    assert notice.phase
    phase, task = notice.phase, viewer.task
    if Viewer(viewer.person, task, previewing=True).sees_board(phase):  # Organizers always do.
        headline = _("The results of the phase “{phase}” are out")
        path = reverse("phase-results", args=[task.slug, phase.slug])
    else:
        headline = _("Your scores in the phase “{phase}” are out")
        path = reverse("my-runs", args=[task.slug])
    return Words(headline.format(phase=phase), path)


def _deadline(viewer: Viewer, notice: Notice) -> Words | None:
    assert notice.phase and notice.deadline
    phase, own = notice.phase, Team.objects.filter(pk=notice.team_id)
    if reminders.due(phase, own).get(notice.team) != notice.deadline:
        return None
    headline = _("The phase “{phase}” closes soon, and your team has no run").format(phase=phase)
    advice = _("Upload one by {time}.").format(time=zones.spell(notice.deadline, phase.zone))
    return Words(headline, reverse("upload", args=[viewer.task.slug]), (advice,))


def _announcement(viewer: Viewer, notice: Notice) -> Words:
    assert notice.announcement
    posted = notice.announcement
    return Words(posted.title, viewer.task.get_absolute_url(), markdown=posted.body)


def _letter(viewer: Viewer, notice: Notice) -> Words:
    assert notice.letter
    return Words(notice.letter.subject, viewer.task.get_absolute_url(), markdown=notice.letter.body)


def _of_run(run: Submission, headline: str, *details: str) -> Words:
    board = _("Board: {board}").format(board=run.board)
    headline = headline.format(run=run, track=run.board.place.track)
    return Words(headline, run.get_absolute_url(), _paragraphs(*details, board))


def _because(reason: str) -> str:
    return reason and _("The organizers' reason: {reason}").format(reason=reason)


def _paragraphs(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, texts))


_WORDINGS: dict[str, Callable[[Viewer, Notice], Words | None]] = {
    About.STATUS: _status,
    About.WAITING: _waiting,
    About.FAILURE: _failure,
    About.RESCORING: _rescoring,
    About.MOVE: _move,
    About.STANDING: _standing,
    About.BAR: _bar,
    About.RELEASE: _release,
    About.DEADLINE: _deadline,
    About.ANNOUNCEMENT: _announcement,
    About.LETTER: _letter,
}
