"""Fills many boards from one archive, by its members' names."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from bakeoff.access import find
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks
from bakeoff.domain.submissions import arrivals, quotas, uploads
from bakeoff.domain.submissions.directory import Directory
from bakeoff.domain.submissions.uploads import Receipt, Upload
from bakeoff.domain.writes import assign, line
from bakeoff.errors import Invalid, Refusal, Unavailable
from bakeoff.models import Board, Phase, Submission
from scoring.errors import FieldNeeded, InputError


@dataclass(frozen=True)
class Outcome:
    """What became of one file: a receipt, or why it was refused."""

    name: str
    receipt: Receipt | None = None
    error: str = ""
    #: The refusal, if choosing a field would mend it.
    question: FieldNeeded | None = None
    #: The fault was the server's, so the same file may be taken later.
    is_outage: bool = False


def submit(
    upload: Upload,
    phase: Phase,
    archive: AnyFile,
    *,
    affirmed: bool = True,
    track: str = "",
    name: str = "",
) -> list[Outcome]:
    """Queue each file, in order of name. One bad file does not stop the others.

    The runs are one system, which goes by this `name` or else by the archive's.
    Unless the closed tracks' rule is `affirmed`, an archive with a file for one is refused whole.
    """
    viewer = upload.viewer
    with arrivals.checking(viewer.task.slug, upload.received_at):
        viewer.require_team()
        upload.require_answers()
        quotas.count_attempt(viewer.user)
        name = line(name) and assign(Submission(), name=name).name
        boards = viewer.boards().filter(test_set__phase=phase)
        if track:
            boards = boards.filter(track=find(viewer.task.tracks.all(), slug=track))
        directory = Directory(list(boards), is_track_given=bool(track))
        upload = replace(upload, system=name or _name_of(archive))
        with checks.unpacked(archive) as members:
            in_order = sorted(members, key=lambda member: member.name)
            return _accept_all(upload, directory, in_order, name, affirmed=affirmed)


def _name_of(archive: AnyFile) -> str:
    stem = uploads.name_of(archive)
    return stem.removesuffix(".tar") or stem


def _accept_all(
    upload: Upload, directory: Directory, members: Sequence[AnyFile], name: str, *, affirmed: bool
) -> list[Outcome]:
    placed = [(file, directory.board_of(file.name)) for file in members]
    closed = [file.name for file, board in placed if board and board.track.is_closed]
    if closed and not affirmed:
        message = _("“{name}” is for a closed track. Tick the affirmation, and send it again.")
        raise Invalid(message.format(name=closed[0]))
    has_open = any(board and not board.track.is_closed for _file, board in placed)
    outcomes = [
        _accept(upload, board, file, name, has_open=has_open)
        if board
        else Outcome(file.name, error=directory.refusal(file.name))
        for file, board in placed
    ]
    outages = [each.error for each in outcomes if each.is_outage]
    if outages and not any(each.receipt for each in outcomes):
        raise Unavailable(outages[0])
    return outcomes


def _accept(upload: Upload, board: Board, file: AnyFile, name: str, *, has_open: bool) -> Outcome:
    """An archive's resources are those of its open-track runs."""
    own = replace(upload, resources="") if board.track.is_closed else upload
    try:
        receipt = own.accept(board, file, name, alone=False)
    except FieldNeeded as question:
        return Outcome(file.name, error=str(question), question=question)
    except (Refusal, InputError) as error:
        return Outcome(file.name, error=str(error), is_outage=isinstance(error, Unavailable))
    if upload.resources and not has_open:
        receipt.warnings.append(_("The resources were not used: they are for open-track runs."))
    return Outcome(file.name, receipt)
