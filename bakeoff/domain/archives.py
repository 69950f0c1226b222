"""Fills many boards from one archive, by its members' names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from bakeoff.domain import quotas
from bakeoff.domain.uploads import Receipt, Upload
from bakeoff.errors import Invalid, Refusal
from bakeoff.models import Board, Phase, Track
from scoring import File, InputError
from scoring.files import unpack

_NAME_OF_2005 = re.compile(r"(?P<corpus>.+)_test_result_(?P<track>[co])(?![a-z0-9])")
_TRACK_KINDS = {"c": Track.Kind.CLOSED, "o": Track.Kind.OPEN}


@dataclass(frozen=True)
class Outcome:
    """What became of one file: a receipt, or why it was refused."""

    name: str
    receipt: Receipt | None = None
    error: str = ""


def submit(upload: Upload, phase: Phase, archive: File) -> list[Outcome]:
    """Queue each file, in order of name. One bad file does not stop the others."""
    viewer = upload.viewer
    viewer.require_team()
    quotas.count_attempt(viewer.user)
    boards = list(viewer.boards().filter(test_set__phase=phase))
    outcomes = []
    for file in sorted(unpack(archive), key=lambda member: member.name):
        try:
            outcomes.append(Outcome(file.name, upload.accept(_board(file.name, boards), file)))
        except (Refusal, InputError) as error:
            outcomes.append(Outcome(file.name, error=str(error)))
    return outcomes


def _board(name: str, boards: Sequence[Board]) -> Board:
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
    if len(found) == 1:
        return found[0]
    message = _(
        "The name does not point to exactly one board. Put the file in TRACK/CORPUS/ folders, or "
        "name it like CORPUS_test_result_C_a.utf8, with C for closed or O for open. "
        "The boards are: {boards}."
    )
    known = ", ".join(f"{board.track.slug}/{board.corpus.slug}" for board in boards)
    raise Invalid(message.format(boards=known))
