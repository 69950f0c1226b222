"""Which of the site's addresses a static site holds, and in which file."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, unquote, urlsplit

from django.conf import settings
from django.urls import Resolver404, ResolverMatch, resolve, reverse

from bakeoff.access import Viewer
from bakeoff.reports.static_site.names import portable

_OF_BOARD = ("runs", "significance", "category")
#: The routes that are copied, each with the parameters that choose among its views.
#: None of them serves data, or quotes the gold or a run.
ROUTES: dict[str, tuple[str, ...]] = {
    "task": (),
    "page": (),
    "image": (),
    "licence": (),
    "boards": (),
    "board": (*_OF_BOARD, "columns", "page"),
    "board-export": _OF_BOARD,
    "overall": ("runs", "page"),
    "overall-export": ("runs",),
    "results": (),
    "phase-results": ("subtask",),
    "paper": (),
    "run": (),
    "run-in-task": (),
}
_USUAL = {("runs", "primary"), ("page", "1")}
_STATIC = re.compile(rf"{settings.STATIC_URL}bakeoff/[a-z_-]+\.[a-z]+")


@dataclass(frozen=True)
class Place:
    """One view of one address. A file of the site's own, such as a style sheet, has no route."""

    route: str
    path: str
    query: tuple[tuple[str, str], ...] = ()
    #: With none, it is the same in every language.
    language: str = ""

    def file(self, top_language: str) -> PurePosixPath:
        """As on the site, without the task's own part. The other languages have a folder each."""
        if not self.route:
            return PurePosixPath(self.path.lstrip("/"))
        *folders, last = self.path.split("/")[3:]
        if self.language not in ("", top_language):
            folders.insert(0, self.language)
        stem, _dot, suffix = (last or "index.html").rpartition(".")
        views = (f"{name}-{portable(value)}" for name, value in self.query)
        return PurePosixPath(*map(portable, folders), ".".join([portable(stem), *views, suffix]))


class Places:
    """Those of one task. Of its runs, only the `runs` that are named have a page."""

    def __init__(self, visitor: Viewer, runs: Collection[int]) -> None:
        self._task, self._runs = visitor.task.slug, runs
        self._methods = {tuple(board.slugs): board.method for board in visitor.boards()}

    def find(self, address: str, language: str) -> Place | None:
        """The place of an address on the site, unless it is of a sort that is left out."""
        parts = urlsplit(address)
        path = unquote(parts.path)
        if _STATIC.fullmatch(path):
            return Place("", path)
        match = _match(path) or _match(f"{path}/")
        if match is None or match.url_name not in ROUTES:
            return None
        route, given = match.url_name, match.kwargs
        if route == "run":
            route, given = "run-in-task", given | {"task": self._task}
        if given["task"] != self._task or ("run" in given and given["run"] not in self._runs):
            return None
        path = unquote(reverse(route, kwargs=given))
        board = tuple(given.get(part, "") for part in ("task", "phase", "track", "corpus"))
        usual = _USUAL | {("significance", self._methods.get(board, ""))}
        asked = set(parse_qsl(parts.query)) - usual
        query = tuple(each for name in ROUTES[route] for each in sorted(asked) if each[0] == name)
        return Place(route, path, query, "" if route == "image" else language)


def _match(path: str) -> ResolverMatch | None:
    try:
        return resolve(path)
    except Resolver404:
        return None


def is_on_site(address: str) -> bool:
    parts = urlsplit(address)
    hosts = ("", urlsplit(settings.SITE_URL).netloc)
    return parts.scheme in ("", "http", "https") and parts.netloc in hosts
