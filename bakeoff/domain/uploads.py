"""Accepts a run: validated at once, stored durably, then counted in one short transaction."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, allows, require_unfrozen
from bakeoff.domain import boards, datasets, evaluations, files, quotas
from bakeoff.domain.writes import assign, line, locked, record
from bakeoff.models import Board, Entry, Evaluation, Event, Submission, Team
from scoring import File


@dataclass(frozen=True)
class Receipt:
    run: Submission
    warnings: list[str]


def submit(
    viewer: Viewer,
    board: Board,
    file: File,
    *,
    name: str = "",
    resources: str = "",
    received_at: datetime | None = None,
    for_team: Team | None = None,
) -> Receipt:
    """Queue a run. Organizers may do so `for_team`, beyond its deadline and quota."""
    quotas.count_attempt(viewer.user)
    upload = Upload(viewer, received_at or timezone.now(), resources, for_team)
    return upload.accept(board, file, name)


@dataclass(frozen=True)
class Upload:
    """What the files of one request share."""

    viewer: Viewer
    received_at: datetime
    resources: str = ""
    for_team: Team | None = None

    def accept(self, board: Board, file: File, name: str = "") -> Receipt:
        team = self.for_team or self.viewer.require_team()
        digest = files.digest(file.data)
        self._admit(boards.entry(team, board), digest)
        run = assign(
            Submission(uploader=self.viewer.user, received_at=self.received_at),
            name=line(name) or line(PurePosixPath(file.name).stem)[:100] or "run",
            resources=self.resources,
        )
        run.warnings = datasets.validator(board.test_set.version).read(file)[1]
        run.file = files.put(file)
        with locked(team.task_id):
            entry = boards.entry(
                Team.objects.get(pk=team.pk), Board.objects.whole().get(pk=board.pk)
            )
            if twin := self._admit(entry, digest):
                return _repeat(twin)
            _insert(run, entry)
            if self.for_team:
                record(self.viewer, Event.Action.UPLOADED, run, f"{team} · {board}")
        return Receipt(run, warnings(run))

    def _admit(self, entry: Entry, digest: str) -> Submission | None:
        """Refuse what may not be sent. Returns the run that this file repeats, if any."""
        self.viewer.require_upload(entry, self.received_at, for_team=self.for_team is not None)
        twin = (
            Submission.objects.whole()
            .filter(entry__team=entry.team, entry__board=entry.board, file__sha256=digest)
            .exclude(current__state=Evaluation.State.FAILED)
            .first()
        )
        if twin is None and self.for_team is None:
            quotas.require_room(quotas.of(entry, self.received_at))
        return twin


def warnings(run: Submission) -> list[str]:
    """What the team should know about its run."""
    if run.board.track.is_closed or run.resources:
        return list(run.warnings)
    return [
        *run.warnings,
        _("This open-track run declares no resources. Add them before results are frozen."),
    ]


def _insert(run: Submission, entry: Entry) -> None:
    test_set = entry.board.test_set
    run.post_evaluation = test_set.phase.is_frozen
    if not run.post_evaluation:
        entry.settled = None
    entry.save()
    run.file.save()
    run.entry = run.charged_to = entry
    run.save()
    run.current = evaluations.enqueue(test_set.version, run)
    run.save(update_fields=["current"])
    if test_set.pending:
        evaluations.enqueue(test_set.pending, run, is_rescore=True)


def _repeat(twin: Submission) -> Receipt:
    """A team's identical file is the run it already has, so a retried request costs nothing."""
    if twin.standing == Submission.Standing.WITHDRAWN and allows(require_unfrozen, twin):
        twin.standing = Submission.Standing.COUNTED
        twin.save(update_fields=["standing"])
        boards.touch(pk=twin.board.pk)
    note = _(
        "Your team has already sent this very file to this board, as run #{id}, so it costs "
        "nothing and adds no run. If it should be your primary run, pick it as such."
    )
    return Receipt(twin, [note.format(id=twin.pk), *warnings(twin)])
