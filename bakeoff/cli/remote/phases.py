"""`bakeoff phase`."""

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote import choosing
from bakeoff.cli.remote.choosing import Server, TaskName
from bakeoff.errors import Forbidden

if TYPE_CHECKING:
    from bakeoff.cli.remote.client import Client

app = typer.Typer(no_args_is_help=True, help="Release and freeze a phase that you organize.")

PhaseName = Annotated[str, Argument(help="The phase's short name.")]
Yes = Annotated[bool, Option("--yes", help="Go on without being asked, despite any warning.")]


class Results(StrEnum):
    organizers = "organizers"
    team = "team"
    public = "public"


@app.command()
def release(
    task: TaskName,
    phase: PhaseName,
    results: Annotated[Results | None, Option(help="Who sees the scores.")] = None,
    anonymous: Annotated[
        bool | None, Option("--anonymous/--named", help="Show aliases, or the teams' names.")
    ] = None,
    gold: Annotated[
        bool | None, Option("--gold/--no-gold", help="Release the gold, or hide it again.")
    ] = None,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Change who sees the scores, the names and the gold. What you leave out stays as it is."""
    client, route = _connect(server, task, phase, "release")
    asked = {"results": results, "anonymous": anonymous, "gold_released": gold}
    changes = {name: value for name, value in asked.items() if value is not None}
    if warnings := client.post(*route, json=changes, params={"dry_run": True})["warnings"]:
        _confirm("Release the gold all the same?", warnings, yes=yes)
    _describe(client.post(*route, json=changes))


@app.command()
def freeze(task: TaskName, phase: PhaseName, yes: Yes = False, server: Server = None) -> None:
    """Make a phase's results official. This cannot be undone."""
    client, route = _connect(server, task, phase, "freeze")
    warnings = client.post(*route, params={"dry_run": True})["warnings"]
    _confirm("Freeze the results for good?", warnings, yes=yes)
    _describe(client.post(*route))


def _connect(server: str | None, task: str, phase: str, act: str) -> tuple["Client", list[str]]:
    """The site, and the route of an act on one of the task's phases."""
    from bakeoff.cli.remote.client import Client

    client = Client.connect(server)
    choosing.one("phase", phase, [each["slug"] for each in client.get("tasks", task)["phases"]])
    return client, ["tasks", task, "phases", phase, act]


def _confirm(question: str, warnings: list[str], *, yes: bool) -> None:
    for warning in warnings:
        tell(f"Warning: {warning}")
    if not (yes or (sys.stdin.isatty() and typer.confirm(question, err=True))):
        raise Forbidden("Nothing was changed. To go on without being asked, pass --yes.")


def _describe(phase: dict[str, Any]) -> None:
    facts = [
        f"results: {phase['results']}",
        f"teams: {'anonymous' if phase['anonymous'] else 'named'}",
        f"gold: {'released' if phase['gold_released'] else 'secret'}",
    ]
    state = "frozen" if phase["frozen_at"] else "not frozen"
    print(printable(f"The phase {phase['slug']} is {state} ({', '.join(facts)})."))
