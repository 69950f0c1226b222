"""A task as files that need no server. The pages and the docs call it the permanent archive."""

import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from bakeoff import access
from bakeoff.access import Viewer
from bakeoff.domain.leaderboards import reading
from bakeoff.domain.leaderboards.overall import scopes
from bakeoff.domain.setup import stages
from bakeoff.errors import Invalid, Unavailable
from bakeoff.models import Answer, Board, Event, Ranking, Task
from bakeoff.reports import paper
from bakeoff.reports.recipe import Recipe
from bakeoff.reports.static_site import folders
from bakeoff.reports.static_site.crawling import Crawl
from bakeoff.reports.static_site.places import Place, Places
from bakeoff.reports.tables import board_rows
from bakeoff.reports.tables.overview import Standings

#: How many of a board's runs have their pages. With more, those take most of the time.
RUN_PAGES = 200


@dataclass(frozen=True)
class _Copy:
    """A folder that lacks only its papers. Those need no database, so a child can write them."""

    task: str
    folder: Path
    #: Each with its language and its file.
    papers: list[tuple[Recipe[Any], str, Path]]

    def complete(self) -> None:
        for recipe, language, file in self.papers:
            with translation.override(language):
                recipe.write(recipe.materials, file)
        folders.sign(self.folder, self.task)


@dataclass(frozen=True)
class _Outline(Recipe[Any]):
    """Its materials only stand for the pages, which are too many to be read in a request."""

    task: Task

    def gathered(self, scratch: Path, tick: Callable[[], object]) -> Recipe[_Copy]:
        copy = _gather(self.task, scratch, tick)
        size = sum(file.stat().st_size for file in folders.files(copy.folder).values())
        return Recipe(_zip, copy, size + sum(recipe.size for recipe, *_place in copy.papers))


def recipe(viewer: Viewer) -> Recipe[Any]:
    """As one zip. Only organizers may ask, and each gets what a visitor sees."""
    viewer.require_organizer()
    return _Outline(_zip, _state(_visitor(viewer.task)), 0, viewer.task)


def write(task: Task, scratch: Path) -> Path:
    """As a folder inside `scratch`, which is returned."""
    copy = _gather(task, scratch, bool)
    copy.complete()
    return copy.folder


def warnings(task: Task) -> Iterator[str]:
    """Of what one would expect to find in it, and will not."""
    visitor = Viewer(AnonymousUser(), task)
    if not stages.is_finished(task):
        yield _("This task is not finished, so its results may still change.")
    for phase in task.phases.all():
        if not visitor.sees_board(phase):
            message = _("The results of {phase} are not public, so the archive leaves them out.")
            yield message.format(phase=phase)
        elif not visitor.sees_names(phase, None):
            message = _("{phase} is anonymous, so the archive shows its teams under aliases.")
            yield message.format(phase=phase)


def lagging(task: Task) -> list[Board]:
    """The boards that it would show, and that have yet to be ranked."""
    return [board for board in _boards(Viewer(AnonymousUser(), task)) if board.lags]


def _visitor(task: Task) -> Viewer:
    if not task.published:
        raise Invalid(_("A draft has no archive, since visitors see nothing of it. Publish it."))
    if lagging(task):
        raise Unavailable(_("Some boards are being ranked again. Ask for the archive in a moment."))
    return access.task(AnonymousUser(), task.slug)


def _boards(visitor: Viewer) -> list[Board]:
    return [board for board in visitor.boards() if visitor.sees_board(board.phase)]


def _state(visitor: Viewer) -> list[object]:
    """It changes whenever a page could. Whatever bears on a run raises its board's revision."""
    task = visitor.task
    parts = (task.subtasks, task.tracks, task.corpora, task.pages, task.announcements, task.images)
    return [
        timezone.localdate(),
        task,
        task.events.first(),
        [list(part.all()) for part in parts],
        [(phase, phase.has_opened(), phase.has_closed()) for phase in task.phases.all()],
        list(visitor.boards()),
        list(task.teams.order_by("pk").values_list("name", "affiliation", "description")),
        list(Answer.objects.filter(question__task=task).order_by("pk").values_list()),
    ]


def _gather(task: Task, scratch: Path, tick: Callable[[], object]) -> _Copy:
    """In every language, with the present one at the top."""
    tick = partial(_go_on, task, task.events.first(), tick)
    visitor, folder = _visitor(task), scratch / "pages"
    languages, boards = [code for code, _name in settings.LANGUAGES], _boards(visitor)
    phases = [Standings.read(visitor, each) for each in dict.fromkeys(b.phase for b in boards)]
    places = Places(visitor, {run for board in boards for run in _runs_with_pages(visitor, board)})
    crawl, papers = Crawl(places, folder, translation.get_language()), []
    for language in languages:
        for phase in (standings.phase.slug for standings in phases if standings.runs):
            place = Place("paper", reverse("paper", args=[task.slug, phase]), language=language)
            with translation.override(language):
                papers.append((paper.recipe(visitor, phase, {}), language, crawl.reserve(place)))
    starts = [task.get_absolute_url(), *(board.get_absolute_url() for board in boards)]
    starts += [scope.get_absolute_url() for scope in scopes.among(boards)]
    starts += [reverse("phase-results", args=[task.slug, each.phase.slug]) for each in phases]
    found = (places.find(address, language) for language in languages for address in starts)
    crawl.run(filter(None, found), tick)
    return _Copy(task.slug, folder, papers)


def _go_on(task: Task, last_act: Event | None, tick: Callable[[], object]) -> None:
    """Not after an organizer's act: the pages so far may show what it has hidden."""
    tick()
    if task.events.first() != last_act:
        raise Unavailable(_("The task changed while its archive was being made. Ask for it again."))


def _runs_with_pages(visitor: Viewer, board: Board) -> list[int]:
    """The primary ones come first, and then the best of the others."""
    read = partial(reading.leaderboard, visitor, board, with_answers=False)
    rows = (row for runs in Ranking.Runs.values for row in board_rows.runs(read(runs=runs)))
    return list(dict.fromkeys(row["id"] for row in rows))[:RUN_PAGES]


def _zip(copy: _Copy, path: Path) -> None:
    copy.complete()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, file in folders.files(copy.folder).items():
            zipped.write(file, name)
