"""Follows a task's links as a visitor would, and keeps what it finds in a folder."""

import posixpath
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from bakeoff.errors import Forbidden, Invalid, NotFound, SignInNeeded
from bakeoff.reports.static_site import links, visits
from bakeoff.reports.static_site.places import Place, Places


class Crawl:
    """Links are rewritten last, so each leads to a file that is there, whatever has changed."""

    def __init__(self, places: Places, folder: Path, top_language: str) -> None:
        self._places, self._folder, self._top_language = places, folder, top_language
        #: The file that stands for each place.
        self._files: dict[Place, Path] = {}
        self._pages: list[Place] = []
        self._redirects: dict[Place, Place] = {}

    def reserve(self, place: Place) -> Path:
        """Where to write this place's file. It will not be asked of the site."""
        file = self._files[place] = self._folder / place.file(self._top_language)
        file.parent.mkdir(parents=True, exist_ok=True)
        return file

    def run(self, starts: Iterable[Place], tick: Callable[[], object]) -> None:
        """`tick` is called for each file, and may raise to give up."""
        waiting, seen = deque(starts), set(self._files)
        while waiting:
            place = waiting.popleft()
            if place not in seen:
                seen.add(place)
                tick()
                # Organizers' own links may lead anywhere.
                with suppress(Forbidden, Invalid, NotFound, SignInNeeded):
                    waiting += self._copy(place) if place.route else self._copy_static(place)
        for place in self._pages:
            tick()
            file = self._files[place]
            page = links.Page(file.read_bytes(), place.path)
            file.write_bytes(page.relinked(partial(self._beside, place)))

    def _copy(self, place: Place) -> list[Place]:
        """Returns the places that it leads to."""
        if place.route == "paper":  # Its view would wait for this very job to end.
            return []
        response = visits.answer(place)
        if response.has_header("Location"):
            targets = self._found([response["Location"]], place.language)
            self._redirects.update((place, target) for target in targets)
            return targets
        content = b"".join(response)
        self.reserve(place).write_bytes(content)
        if not response["Content-Type"].startswith("text/html"):
            return []
        self._pages.append(place)
        return self._found(links.Page(content, place.path).addresses(), place.language)

    def _copy_static(self, place: Place) -> list[Place]:
        if found := finders.find(place.path.removeprefix(settings.STATIC_URL)):
            self.reserve(place).write_bytes(Path(found).read_bytes())
        return []

    def _found(self, addresses: Iterable[str], language: str) -> list[Place]:
        found = (self._places.find(address, language) for address in dict.fromkeys(addresses))
        return [place for place in found if place]

    def _beside(self, page: Place, address: str, language: str) -> str | None:
        place = self._places.find(address, language or page.language)
        file = place and self._files.get(self._redirects.get(place, place))
        return posixpath.relpath(file, self._files[page].parent) if file else None
