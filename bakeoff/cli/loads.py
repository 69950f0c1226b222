"""`bakeoff task load-runs`."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bakeoff.cli.output import tell
from bakeoff.cli.site import open_site

if TYPE_CHECKING:
    from bakeoff.domain.loads.outlook import Outlook


def load_runs(
    slug: str,
    path: Path,
    phase: Annotated[str, typer.Option(help="The phase that takes every run.")] = "",
    track: Annotated[str, typer.Option(help="The track of the runs that name none.")] = "",
    organizer: Annotated[
        str, typer.Option(help="Whom the audit log names. By default, the task's first organizer.")
    ] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what it would make.")
    ] = False,
    skip_faults: Annotated[
        bool, typer.Option("--skip-faults", help="Leave out what has faults, and load the rest.")
    ] = False,
) -> None:
    """Create teams and load their runs from a folder or an archive, with no accounts."""
    open_site()
    # Unwinding removes the temporary folder.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    from bakeoff import access
    from bakeoff.domain import accounts
    from bakeoff.domain.loads import loads, outlook
    from bakeoff.errors import Invalid
    from bakeoff.models import Task

    task = access.find(Task.objects.all(), slug=slug)
    user = accounts.owner(organizer) if organizer else task.organizers.earliest("pk")
    viewer = access.Viewer(user, task)
    load = loads.check_here(viewer, path, phase=phase, track=track)
    ahead = outlook.of(load)
    _describe(ahead)
    is_refused = bool(ahead.faults) and not skip_faults
    if dry_run or is_refused or ahead.is_empty:
        loads.discard(viewer, load.pk)
        if is_refused:
            raise Invalid("Nothing was loaded. Mend the faults, or add --skip-faults.")
        print("Nothing was loaded.")
    else:
        loads.carry_out(viewer, load.pk, skip_faults=skip_faults)
        print(f"Loaded. The site's workers score the runs. To undo it: {load.get_absolute_url()}")


def _describe(ahead: "Outlook") -> None:
    from bakeoff.domain.loads import summary
    from bakeoff.text import without_controls

    for share in summary.by_team(ahead):
        members = f", with the members {', '.join(share.members)}" if share.members else ""
        print(without_controls(f"{share.name} ({'new' if share.is_new else 'existing'}{members})"))
        for run, board in share.runs:
            place, mark = "/".join(board.slugs[1:]), ", primary" * run.primary
            print(without_controls(f"  {run.path} -> {place} as “{run.name}”{mark}"))
    for each in (*ahead.plan.notes, *ahead.faults):
        tell(each)
    print(
        f"New teams: {len(ahead.new_teams)}. New runs: {len(ahead.new_runs)}. "
        f"Runs that are here already: {ahead.present}. Faults: {len(ahead.faults)}."
    )
