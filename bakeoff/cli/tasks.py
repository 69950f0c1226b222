"""`bakeoff task`."""

import shutil
import signal
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bakeoff.cli.loads import load_runs
from bakeoff.cli.output import tell
from bakeoff.cli.site import open_site

app = typer.Typer(no_args_is_help=True, help="Import, export and archive this site's tasks.")
app.command("load-runs")(load_runs)


@app.command("import")
def import_(
    path: Path,
    owner: Annotated[str, typer.Option(help="The account that will organize the task.")],
    slug: Annotated[str, typer.Option(help="A short name in place of the task file's.")] = "",
) -> None:
    """Import a task file or a bundle: ours, Codabench's or CodaLab's, or the 2005 release."""
    open_site()
    # Unwinding removes the temporary folder, which holds gold.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from bakeoff.domain import accounts
    from bakeoff.domain.setup.bundles import importing, sources

    user = accounts.owner(owner)
    user.is_organizer = True  # For this import only: whoever has the shell may name any owner.
    imported = importing.import_task(user, sources.from_path(path), slug=slug)
    tell(f"Its organizer is {user.username}, who signed up on {user.date_joined:%Y-%m-%d}.")
    for note in imported.notes:
        tell(note)
    if not imported.task.published:
        tell("It is a draft, which only its organizers see until one of them publishes it.")
    print(f"Imported {imported.task.slug} at {imported.task.get_absolute_url()}")


@app.command()
def export(slug: str, path: Path) -> None:
    """Write a task's settings, pages and data, gold included, to a zip."""
    open_site()
    from django.conf import settings

    from bakeoff import access
    from bakeoff.domain.setup.bundles import exporting
    from bakeoff.models import Task

    task = access.find(Task.objects.all(), slug=slug)
    with tempfile.TemporaryFile(dir=settings.DATA_DIR) as draft:  # Never leave half a bundle.
        exporting.write(task, draft)
        draft.seek(0)
        with path.open("wb") as stream:
            shutil.copyfileobj(draft, stream)


@app.command()
def archive(
    slug: str,
    folder: Path,
    language: Annotated[str, typer.Option(help="The one that it opens in: en or zh-hans.")] = "en",
) -> None:
    """Write a task's pages and results, as a visitor sees them, to files that need no server."""
    open_site()
    from django.conf import settings
    from django.utils import translation

    from bakeoff import access
    from bakeoff.domain import checks
    from bakeoff.domain.leaderboards.reading import require_one_of
    from bakeoff.jobs import work
    from bakeoff.jobs.slot import Slot
    from bakeoff.models import Task
    from bakeoff.reports import static_site
    from bakeoff.reports.static_site import folders

    require_one_of("--language", language, list(dict(settings.LANGUAGES)))
    task = access.find(Task.objects.all(), slug=slug)
    folders.earlier(folder, slug)  # Refuse a folder before the work, not after it.
    for board in static_site.lagging(task):  # The site may have no worker any more.
        work.rank(Slot(), board.pk)
    with checks.scratch() as scratch:
        with translation.override(language):
            copy = static_site.write(task, scratch)
        folders.install(copy, folder, slug)
    for warning in static_site.warnings(task):
        tell(warning)
    print(f"Archived {slug} at {folder / 'index.html'}")
