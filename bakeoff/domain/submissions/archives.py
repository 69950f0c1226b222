"""Fills many boards from one archive, by its members' names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks
from bakeoff.domain.submissions import arrivals, quotas
from bakeoff.domain.submissions.uploads import Receipt, Upload
from bakeoff.errors import Invalid, Refusal, Unavailable
from bakeoff.models import Board, Phase, Track
from scoring.errors import FieldNeeded, InputError

_NAME_OF_2005 = re.compile(r"(?P<corpus>.+)_test_result_(?P<track>[co])(?![a-z0-9])")
_TRACK_KINDS = {"c": Track.Openness.CLOSED, "o": Track.Openness.OPEN}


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
    upload: Upload, phase: Phase, archive: AnyFile, *, affirmed: bool = True
) -> list[Outcome]:
    """Queue each file, in order of name. One bad file does not stop the others.

    Unless the closed tracks' rule is `affirmed`, an archive with a file for one is refused whole.
    """
    viewer = upload.viewer
    with arrivals.checking(viewer.task.slug, upload.received_at):
        viewer.require_team()
        quotas.count_attempt(viewer.user)
        boards = list(viewer.boards().filter(test_set__phase=phase))
        with checks.unpacked(archive) as members:
            in_order = sorted(members, key=lambda member: member.name)
            return _accept_all(upload, boards, in_order, affirmed=affirmed)


def _accept_all(
    upload: Upload, boards: Sequence[Board], members: Sequence[AnyFile], *, affirmed: bool
) -> list[Outcome]:
    placed = [(file, _board(file.name, boards)) for file in members]
    closed = [file.name for file, board in placed if board and board.track.is_closed]
    if closed and not affirmed:
        message = _("“{name}” is for a closed track. Tick the affirmation, and send it again.")
        raise Invalid(message.format(name=closed[0]))
    has_open = any(board and not board.track.is_closed for _file, board in placed)
    outcomes = [
        _accept(upload, board, file, has_open=has_open)
        if board
        else Outcome(file.name, error=_misnamed(boards))
        for file, board in placed
    ]
    outages = [each.error for each in outcomes if each.is_outage]
    if outages and not any(each.receipt for each in outcomes):
        raise Unavailable(outages[0])
    return outcomes


def _accept(upload: Upload, board: Board, file: AnyFile, *, has_open: bool) -> Outcome:
    """An archive's resources are those of its open-track runs."""
    own = replace(upload, resources="") if board.track.is_closed else upload
    try:
        receipt = own.accept(board, file, alone=False)
    except FieldNeeded as question:
        return Outcome(file.name, error=str(question), question=question)
    except (Refusal, InputError) as error:
        return Outcome(file.name, error=str(error), is_outage=isinstance(error, Unavailable))
    if upload.resources and not has_open:
        receipt.warnings.append(_("The resources were not used: they are for open-track runs."))
    return Outcome(file.name, receipt)


def _board(name: str, boards: Sequence[Board]) -> Board | None:
    path = PurePosixPath(name.lower())
    old = _NAME_OF_2005.match(path.name)

    def fits(board: Board) -> bool:
        track, corpus = board.track, board.corpus.slug.lower()
        by_folders = path.parts[-3:-1] == (track.slug.lower(), corpus)
        by_file = path.parts[-2:-1] == (track.slug.lower(),) and path.name.split(".")[0] == corpus
        return by_folders or by_file

    by_path = [board for board in boards if fits(board)]
    by_name = [
        board
        for board in boards
        if old
        and (board.corpus.slug.lower(), board.track.kind)
        == (old["corpus"], _TRACK_KINDS[old["track"]])
    ]
    found = [b for b in by_path if b in by_name] if by_path and by_name else by_path or by_name
    return found[0] if len(found) == 1 else None


def _misnamed(boards: Sequence[Board]) -> str:
    message = _(
        "The name does not point to exactly one board. Put the file in TRACK/CORPUS/ folders, or "
        "name it like CORPUS_test_result_C_a.utf8, with C for closed or O for open. "
        "The boards are: {boards}."
    )
    known = ", ".join(f"{board.track.slug}/{board.corpus.slug}" for board in boards)
    return message.format(boards=known)
