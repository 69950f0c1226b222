"""Accepts a run: validated at once, stored durably, then counted in one short transaction."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePosixPath

from django.utils import timezone
from django.utils.translation import gettext as _

from bakeoff.access import Viewer, find
from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.domain.evaluation import datasets, evaluations
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.questions import answers as answering
from bakeoff.domain.submissions import arrivals, quotas, repeats
from bakeoff.domain.writes import acting, assign, fresh, line, record
from bakeoff.models import Board, Entry, Event, Question, StoredFile, Submission, Team
from scoring.language import joined
from scoring.scorer import Fields


@dataclass(frozen=True)
class Receipt:
    run: Submission
    warnings: list[str]
    #: The team had sent this very file before, and `run` is that one.
    is_repeat: bool = False


def submit(
    viewer: Viewer,
    board: Board,
    file: AnyFile,
    *,
    name: str = "",
    resources: str = "",
    received_at: datetime | None = None,
    for_team: Team | None = None,
    fields: Fields | None = None,
    answers: answering.Given | None = None,
) -> Receipt:
    """Queue a run. Organizers may do so `for_team`, beyond its deadline and quota."""
    at = received_at or timezone.now()
    upload = Upload(viewer, at, resources, for_team, fields or {}, answers=answers or {})
    with arrivals.checking(viewer.task.slug, upload.received_at):
        quotas.count_attempt(viewer.user)
        return upload.accept(board, file, name)


@dataclass(frozen=True)
class Upload:
    """What the files of one request share."""

    viewer: Viewer
    received_at: datetime
    resources: str = ""
    for_team: Team | None = None
    #: The fields of records that the sender names for the "run" and the "id".
    fields: Fields = field(default_factory=dict)
    #: That of an archive's runs. A file that is sent alone is a system under its run's name.
    system: str = ""
    #: To the organizers' questions for runs.
    answers: answering.Given = field(default_factory=dict)

    def accept(self, board: Board, file: AnyFile, name: str = "", *, alone: bool = True) -> Receipt:
        """Make a run of a file that was sent `alone`, or else with others in an archive."""
        viewer, file = self.viewer, self._with_fields(file, board, alone=alone)
        team = self.for_team or viewer.require_team()
        # Two named systems may have the same output for a corpus, and each needs its run.
        apart = self.system if name and not alone else ""
        self._admit(upkeep.entry(team, board), apart, files.digest_of(file))
        run = assign(
            Submission(uploader=viewer.user, received_at=self.received_at),
            name=line(name) or name_of(file),
            resources=self.resources,
        )
        version = board.test_set.version_for(post_evaluation=board.phase.is_frozen)
        checked = datasets.validate(version, file)
        run.system = self.system or run.name
        run.warnings, run.preview = checked.warnings, checked.preview
        run.file = files.accept(file, checked.found)
        with acting(viewer):
            if self.for_team is None:
                viewer.require_team()  # They may have left it while the file was checked.
            entry = upkeep.entry(fresh(team), find(viewer.boards(), pk=board.pk))
            if twin := self._admit(entry, apart, run.file.sha256, run.file):
                sent = {
                    "name": run.name if line(name) and alone else "",
                    "resources": run.resources,
                }
                notes = repeats.answer(viewer, twin, entry.board, sent, alone=alone)
                notes += repeats.take_answers(viewer, twin, entry.board, self.answers, alone=alone)
                if self.system not in (apart, twin.system):
                    message = _("It stays in the system “{name}”. For a new system, give a name.")
                    notes.append(message.format(name=twin.system))
                return Receipt(twin, [*notes, *warnings(twin)], is_repeat=True)
            _insert(run, entry)
            answering.store(run, self.answers)
            if self.for_team:
                record(viewer, Event.Action.UPLOADED, run, joined(" · ", [team, board]))
        return Receipt(run, warnings(run))

    def require_answers(self) -> None:
        """An organizer who uploads for a team may not know them all."""
        is_own = self.for_team is None
        answering.checked(self.viewer.task, Question.About.RUN, self.answers, complete=is_own)

    def _with_fields(self, file: AnyFile, board: Board, *, alone: bool) -> AnyFile:
        """The corpus's field, or one named for a whole archive, need not be in every file."""
        named, usual = self.fields.get("run", ""), board.corpus.fields
        return on_disk.choosing(
            file,
            text=named if alone else "",
            usual=named or usual.get("run", ""),
            id=self.fields.get("id") or usual.get("id", ""),
        )

    def _admit(
        self, entry: Entry, system: str, digest: str, read: StoredFile | None = None
    ) -> Submission | None:
        """Refuse what may not be sent. Returns the run that this file repeats, if any."""
        self.viewer.require_upload(entry, self.received_at, for_team=self.for_team is not None)
        twin = repeats.earlier(
            entry, digest, read, system=system, is_chosen=any(self.fields.values())
        )
        if twin is None and self.for_team is None:
            quotas.require_room(quotas.of(entry, self.received_at))
        if twin is None:
            self.require_answers()
        return twin


def name_of(file: AnyFile) -> str:
    return line(PurePosixPath(file.name).stem)[:100] or "run"


def warnings(run: Submission) -> list[str]:
    """What the team should know about its run."""
    found = list(run.warnings)
    if run.post_evaluation:
        found.append(_("This run came after the freeze, so it is no part of the official results."))
    if not (run.board.place.track.is_closed or run.resources or run.is_frozen):
        found.append(
            _("This open-track run declares no resources. Add them before results are frozen.")
        )
    return found


def _insert(run: Submission, entry: Entry) -> None:
    test_set = entry.board.test_set
    run.post_evaluation = test_set.phase.is_frozen
    entry.save()
    run.file.save()
    run.entry = run.charged_to = entry
    run.save()
    version = test_set.version_for(post_evaluation=run.post_evaluation)
    run.current = evaluations.enqueue(version, run)
    run.save(update_fields=["current"])
    if test_set.pending:
        evaluations.enqueue(test_set.pending, run, is_rescore=True)
