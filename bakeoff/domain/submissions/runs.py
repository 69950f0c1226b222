"""What teams and organizers do to a run after it has arrived."""

from itertools import groupby

from django.db.models import Count
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find, require_unfrozen
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.leaderboards.upkeep import changing
from bakeoff.domain.notices import telling
from bakeoff.domain.questions import answers as answering
from bakeoff.domain.submissions import primaries
from bakeoff.domain.writes import acting, amend, record, save, text
from bakeoff.errors import Invalid
from bakeoff.models import Evaluation, Event, Submission, Track
from scoring.language import joined

Standing = Submission.Standing


def describe(
    viewer: Viewer, run: Submission, *, answers: answering.Given | None = None, **details: str
) -> None:
    """Change any of a run's `name`, its `resources` and its answers."""
    if answers and not details:
        answer(viewer, run, answers=answers)
        return
    with changing(viewer, run) as run:
        viewer.require_details(run)
        save(run, **details)
        answering.store(run, answers or {})


def answer(viewer: Viewer, run: Submission, *, answers: answering.Given) -> None:
    """No ranking depends on answers. The audit log has what changes of a frozen run's."""
    with acting(viewer):
        run = find(Submission.objects.with_related(), pk=run.pk, entry__team__task=viewer.task)
        viewer.require_answering(run)
        if not viewer.may_replace_answers(run):
            answering.require_only_additions(run, answers)
        note = answering.store(run, answers)
        if note and (run.is_frozen or not viewer.belongs_to(run.entry.team_id)):
            record(viewer, Event.Action.EDITED, run, note)


def withdraw(viewer: Viewer, run: Submission) -> None:
    """Take a run off its board. Its quota stays used."""
    with changing(viewer, run) as run:
        viewer.require_choice(run)
        if primaries.appointed(run.entry) == run:
            raise primaries.overruled()
        if run.is_counted:
            save(run, standing=Standing.WITHDRAWN)


def disqualify(viewer: Viewer, run: Submission, *, reason: str) -> None:
    viewer.require_organizer()
    if not text(reason):
        raise Invalid(_("Give the reason. The team will see it."))
    with changing(viewer, run) as run:
        require_unfrozen(run)
        if run.standing == Standing.WITHDRAWN:
            raise Invalid(_("The team has withdrawn this run, so it does not count anyway."))
        was = run.standing
        if amend(run, standing=Standing.DISQUALIFIED, reason=reason, barred=False):
            record(viewer, Event.Action.DISQUALIFIED, run, f"{run.team}: {reason}")
            telling.of_standing(run, was=was)


def reinstate(viewer: Viewer, run: Submission) -> None:
    """Let a disqualified or withdrawn run count again."""
    viewer.require_organizer()
    with changing(viewer, run) as run:
        require_unfrozen(run)
        if run.team.barred_from.contains(run.board.corpus):
            message = _("This team is barred from {corpus}. Lift the bar on the team's page.")
            raise Invalid(message.format(corpus=run.board.corpus))
        was = run.standing
        if amend(run, standing=Standing.COUNTED, reason="", barred=False):
            record(viewer, Event.Action.REINSTATED, run, str(run.team))
            telling.of_standing(run, was=was)


def move(viewer: Viewer, run: Submission, *, track: Track, reason: str = "") -> None:
    """Put a run on another track. It keeps using the quota of the board that it was sent to."""
    viewer.require_organizer()
    with changing(viewer, run) as run:
        require_unfrozen(run)
        source = run.board
        target = find(viewer.boards(), test_set=source.test_set, track=track)
        if target == source:
            raise Invalid(_("The run is on that track already."))
        entry = upkeep.entry(run.team, target)
        if entry.pk is None:
            entry.preference, entry.noted_at = run.entry.preference, run.entry.noted_at
            entry.save()
        Evaluation.objects.filter(submission=run).update(revision=0)
        sent_to = run.moved_from or source.track
        is_back = sent_to == track
        moved = {
            "moved_from": None if is_back else sent_to,
            "move_reason": "" if is_back else reason,
        }
        save(run, entry=entry, **moved)
        upkeep.rank_again(pk=source.pk)
        record(
            viewer, Event.Action.MOVED, run, joined(" → ", [source.track, track]) + f". {reason}"
        )
        telling.of_move(run, was=source.track_id)


def identical(viewer: Viewer) -> list[list[Submission]]:
    """The runs whose very file came from more than one team, grouped by file."""
    viewer.require_organizer()
    runs = viewer.runs()
    shared = (
        runs.order_by()
        .values("file__sha256")
        .annotate(teams=Count("entry__team", distinct=True))
        .filter(teams__gt=1)
        .values("file__sha256")
    )
    ordered = runs.filter(file__sha256__in=shared).order_by("file__sha256", "received_at")
    return [list(group) for _digest, group in groupby(ordered, lambda run: run.file.sha256)]
