"""Tells from a file's path whose run it is, of which system, and for which board."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from bakeoff.domain.submissions.directory import Directory
from bakeoff.errors import Invalid
from bakeoff.models import Board
from scoring.language import gettext as _

_SUFFIXES = re.compile(r"(?<=.)(\.[a-z]\w{0,7})?(\.(gz|bz2|xz))?$", re.ASCII | re.IGNORECASE)
_DOCUMENT = re.compile(r"(^|/)(readme|licen[cs]e)[^/]*$|\.(pdf|md|docx?)$", re.IGNORECASE)
#: A folder around everything whose name holds one of these words is no team.
_COLLECTIVE = re.compile(
    r"(?<![a-z])(runs|submissions|systems|outputs|results|predictions|teams|participants)(?![a-z])"
)
_SEPARATORS = "._- "


class NoCorpus(Invalid):
    """The path names no corpus."""


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path))


def stem(name: str) -> str:
    return _SUFFIXES.sub("", name, count=1)


@dataclass(frozen=True)
class Layout:
    """The team is the first folder that is no phase, track or corpus; else the file's own name."""

    boards: Sequence[Board]
    #: The archive's name, and those of its runs.
    name: str
    paths: Sequence[str]
    #: Short names: of the phase that takes every run, and of the track for those that name none.
    phase: str = ""
    track: str = ""

    def team_of(self, path: str) -> str:
        return [*self._own_names(path), stem(self.name)][0]

    def system_of(self, path: str) -> str:
        """What the path says besides, which is the same for a system's runs on every corpus."""
        return "/".join(self._own_names(path)[1:])

    def board_of(self, path: str, cells: Mapping[str, str]) -> Board:
        """The `cells` of a table go before the path."""
        inner = self._inner(path)
        folders = {each.lower() for each in inner.parts[:-1]}
        boards = _narrowed(self.boards, "phase", self.phase or cells.get("phase", ""), folders)
        if len({each.phase.pk for each in boards}) > 1:
            raise Invalid(_("For which phase is it? Choose one, and send the archive again."))
        boards = _narrowed(boards, "track", cells.get("track", ""), folders)
        if "corpus" in cells:
            boards = _narrowed(boards, "corpus", cells["corpus"], set())
        elif found := Directory(boards).board_of(str(inner)):
            return found
        else:
            boards = _of_corpus(boards, inner)
        if boards[1:] and not self.track:
            raise Invalid(_("For which track is it? Choose one, and send the archive again."))
        return _narrowed(boards, "track", self.track if boards[1:] else "", set())[0]

    def _own_names(self, path: str) -> list[str]:
        *folders, name = self._inner(path).parts
        rest = self._any_corpus.sub("", stem(name)).strip(_SEPARATORS)
        return [each for each in (*folders, rest) if each and each.lower() not in self._slugs]

    def _inner(self, path: str) -> PurePosixPath:
        """Without the folders around everything, unless they tell the board."""
        parts = PurePosixPath(path).parts
        around = [each for each in parts[: self._depth] if each.lower() in self._slugs]
        return PurePosixPath(*around, *parts[self._depth :])

    @cached_property
    def _any_corpus(self) -> re.Pattern[str]:
        return _word(*{board.corpus.slug for board in self.boards})

    @cached_property
    def _slugs(self) -> set[str]:
        return {slug.lower() for board in self.boards for slug in board.slugs[1:]}

    @cached_property
    def _depth(self) -> int:
        """How many folders lie around all the teams."""
        folders = [PurePosixPath(path).parts[:-1] for path in self.paths]
        depth = 0
        while len(names := {each[depth : depth + 1] for each in folders}) == 1 and any(names):
            name = folders[0][depth].lower()
            below = {each[depth + 1].lower() for each in folders if each[depth + 1 :]}
            is_around = name in (stem(self.name).lower(), *self._slugs) or _COLLECTIVE.search(name)
            if not is_around and len(below - self._slugs) < 2:
                break
            depth += 1
        return depth


def _narrowed(boards: Sequence[Board], part: str, given: str, folders: set[str]) -> list[Board]:
    """Those of the phase, track or corpus that is `given`, or else that a folder is named after."""
    rows = [(board, getattr(board, part)) for board in boards]
    if not given:
        return [board for board, row in rows if row.slug.lower() in folders] or list(boards)
    found = [board for board, row in rows if row.slug.lower() == given.lower()]
    if found := found or [board for board, row in rows if row.name.lower() == given.lower()]:
        return found
    known = ", ".join(dict.fromkeys(row.slug for _board, row in rows))
    message = _("“{name}” has no board here. “{column}” must be one of: {known}.")
    raise Invalid(message.format(column=part, name=given, known=known))


def _of_corpus(boards: Sequence[Board], path: PurePosixPath) -> list[Board]:
    """One corpus's boards: the only one's, or by its pattern, or by its short name in the path."""
    corpora = {board.corpus for board in boards}
    fitting = Directory(boards).corpora_of(str(path))
    words = _word(*(each.slug for each in corpora)).findall(str(path).lower())
    named = [each for each in corpora if each.slug.lower() in words]
    found = fitting or named or corpora
    if len(found) == 1:
        return [board for board in boards if board.corpus in found]
    message = _(
        "The name does not point to exactly one corpus. Name the file or its folder after one "
        "of these: {corpora}."
    )
    raise NoCorpus(message.format(corpora=", ".join(sorted(x.pattern or x.slug for x in found))))


def _word(*slugs: str) -> re.Pattern[str]:
    """Any of them as a word of a path, with the separator before it."""
    either = "|".join(map(re.escape, sorted(slugs, key=len, reverse=True)))
    return re.compile(rf"(?:^|[/{re.escape(_SEPARATORS)}])({either})(?![^\W_])", re.IGNORECASE)
