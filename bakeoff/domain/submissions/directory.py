"""Tells which board a file in an archive is for, by its name."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath

from django.utils.translation import gettext as _

from bakeoff.models import Board, Corpus, Track

_NAME_OF_2005 = re.compile(r"(?P<corpus>.+)_test_result_(?P<track>[co])(?![a-z0-9])")
_TRACK_KINDS = {"c": Track.Openness.CLOSED, "o": Track.Openness.OPEN}
_MOST_NAMED = 12


@dataclass(frozen=True)
class Directory:
    """The boards that an archive may fill: a phase's, or those of one track in it."""

    boards: Sequence[Board]
    is_track_given: bool = False

    def board_of(self, name: str) -> Board | None:
        """A name that spells out its track and corpus goes before any pattern."""
        path = PurePosixPath(name.lower())
        found = self._spelled(path)
        if not found and not self._names_other_track(path):
            found = self._on_track(path, self._of_corpora(path))
        return found[0] if len(found) == 1 else None

    def corpora_of(self, name: str) -> list[Corpus]:
        """Those that the name fits, on whichever track."""
        return list(dict.fromkeys(x.corpus for x in self._of_corpora(PurePosixPath(name.lower()))))

    def refusal(self, name: str) -> str:
        """Why the name points to no one board."""
        path = PurePosixPath(name.lower())
        corpora = self.corpora_of(name)
        if self._names_other_track(path):
            return _("The name points to another track than the one that was chosen.")
        if len(corpora) > 1:
            message = _(
                "The name fits several corpora: {corpora}. Put it in a TRACK/CORPUS/ folder."
            )
            return message.format(corpora=", ".join(each.slug for each in corpora))
        if corpora and not self._spelled(path):
            message = _(
                "The file is for {corpus}, but on which track? Choose one, and send it again."
            )
            return message.format(corpus=corpora[0])
        message = _(
            "The name does not point to exactly one board. Put the file in TRACK/CORPUS/ folders, "
            "or name it like CORPUS_test_result_C_a.utf8, with C for closed or O for open. "
            "The boards are: {boards}."
        )
        known = _some(f"{board.track.slug}/{board.corpus.slug}" for board in self.boards)
        patterns = _some(board.corpus.pattern for board in self.boards)
        lead = _("The name fits none of: {patterns}.").format(patterns=patterns) if patterns else ""
        return f"{lead} {message.format(boards=known)}".lstrip()

    def _spelled(self, path: PurePosixPath) -> list[Board]:
        old = _NAME_OF_2005.match(path.name)
        by_path = [board for board in self.boards if _is_filed(path, board.track, board.corpus)]
        by_name = [
            board
            for board in self.boards
            if old
            and (board.corpus.slug.lower(), board.track.kind)
            == (old["corpus"], _TRACK_KINDS[old["track"]])
        ]
        # Where the two ways disagree, both boards stand, and so neither is taken.
        return [b for b in by_path if b in by_name] or by_path + by_name

    def _of_corpora(self, path: PurePosixPath) -> list[Board]:
        """Once the track is known, a corpus's own short name will do for a pattern."""
        found = [board for board in self.boards if _fits(path, board.corpus.pattern.lower())]
        if found or len({board.track_id for board in self.boards}) > 1:
            return found
        named = {path.name.split(".")[0], *path.parts[-2:-1]}
        return [board for board in self.boards if board.corpus.slug.lower() in named]

    def _on_track(self, path: PurePosixPath, boards: list[Board]) -> list[Board]:
        in_folder = [board for board in boards if board.track.slug.lower() in path.parts[:-1]]
        return in_folder or boards

    def _names_other_track(self, path: PurePosixPath) -> bool:
        if not (self.is_track_given and self.boards):
            return False
        track, old = self.boards[0].track, _NAME_OF_2005.match(path.name)
        others = self._other_tracks.intersection(path.parts[:-1])
        return bool(others or (old and _TRACK_KINDS[old["track"]] != track.kind))

    @cached_property
    def _other_tracks(self) -> set[str]:
        board = self.boards[0]
        return {each.slug.lower() for each in board.phase.task.tracks.exclude(pk=board.track_id)}


def _some(names: Iterable[str]) -> str:
    listed = list(dict.fromkeys(filter(None, names)))
    return ", ".join(listed[:_MOST_NAMED] + ["…"] * (len(listed) > _MOST_NAMED))


def _is_filed(path: PurePosixPath, track: Track, corpus: Corpus) -> bool:
    folder, slug = track.slug.lower(), corpus.slug.lower()
    by_file = path.parts[-2:-1] == (folder,) and path.name.split(".")[0] == slug
    return by_file or path.parts[-3:-1] == (folder, slug)


def _fits(path: PurePosixPath, pattern: str) -> bool:
    """A pattern with no slash is for the file's own name; one with slashes, for its path's end."""
    end = "/".join(path.parts[-1 - pattern.count("/") :])
    return bool(pattern) and fnmatchcase(end, pattern)
