"""`bakeoff team`."""

import re
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bakeoff.cli import flags
from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote.choosing import Answers, Server, TaskName
from bakeoff.errors import Invalid, NotFound

if TYPE_CHECKING:
    from bakeoff.cli.remote.client import Client

Team = dict[str, Any]

#: A team's own link, or one that an organizer made.
_LINK = re.compile(
    r"(?P<site>https?://\S+?)/(tasks/(?P<task>[\w-]+)/join|invitations)/(?P<code>[\w-]+)/?([?#].*)?"
)
_STATUSES = {
    "waiting": "waiting for an organizer to admit it",
    "approved": "admitted",
    "rejected": "not admitted",
}

app = typer.Typer(no_args_is_help=True, help="Make, join, show or leave your team in a task.")


@app.command()
def create(
    task: TaskName,
    name: Annotated[str, typer.Argument(help="The team's name, as boards will show it.")],
    affiliation: Annotated[str, typer.Option(help="Its university or company.")] = "",
    description: Annotated[str, typer.Option(help="A few words on its system.")] = "",
    answer: Answers = None,
    server: Server = None,
) -> None:
    """Make a team with you in it, and print the link that lets others join."""
    team = {"name": name, "affiliation": affiliation, "description": description}
    body = team | _answers(answer)
    client = _signed_in(server)
    _print(client, task, client.post("tasks", task, "teams", json=body), "You have made")


# One code in 64 starts with a hyphen.
@app.command(context_settings={"ignore_unknown_options": True})
def join(
    task: TaskName,
    invitation: Annotated[str, typer.Argument(help="The whole link, or the code at its end.")],
    server: Server = None,
) -> None:
    """Join a team, with an invitation from a member or an organizer."""
    code = invitation.strip()
    if link := _LINK.fullmatch(code):
        if link["task"] not in (None, task):
            raise Invalid(f"That link is for the task “{link['task']}”, not “{task}”.")
        code, server = link["code"], server or link["site"]
    elif not re.fullmatch(r"[\w-]+", code):
        raise Invalid("That is not an invitation. Give the whole link, or the code at its end.")
    client = _signed_in(server)
    team = client.post("tasks", task, "teams", "join", json={"invitation": code})
    _print(client, task, team, "You have joined")


@app.command()
def show(task: TaskName, server: Server = None) -> None:
    """Print your team, its members and its invitation link."""
    client = _signed_in(server)
    _print(client, task, client.get(*_own(client, task)))


@app.command()
def edit(
    task: TaskName,
    name: Annotated[str | None, typer.Option(help="A new name.")] = None,
    affiliation: Annotated[str | None, typer.Option(help="A new affiliation.")] = None,
    description: Annotated[str | None, typer.Option(help="A new description.")] = None,
    answer: Answers = None,
    server: Server = None,
) -> None:
    """Change your team's details or answers. What you leave out stays as it is."""
    given = {"name": name, "affiliation": affiliation, "description": description}
    changes = {key: value for key, value in given.items() if value is not None} | _answers(answer)
    client = _signed_in(server)
    _print(client, task, client.send("PATCH", *_own(client, task), json=changes).json())


@app.command()
def renew(task: TaskName, server: Server = None) -> None:
    """Replace your team's invitation link. The old one stops working."""
    client = _signed_in(server)
    _print(client, task, client.post(*_own(client, task), "invitation"))


@app.command()
def leave(task: TaskName, server: Server = None) -> None:
    """Leave your team, before its first run. A team with nobody left is deleted."""
    client = _signed_in(server)
    route = _own(client, task)
    team = client.get(*route)
    client.send("POST", *route, "leave")
    print(printable(f"You have left the team “{team['name']}”."))
    if len(team["members"]) == 1:
        tell("Nobody else was in it, so it is deleted.")


def _answers(given: list[str] | None) -> dict[str, Any]:
    """A site of release 1.0.0 refuses the key."""
    return {"answers": flags.pairs("--answer", "NAME=VALUE", given)} if given else {}


def _signed_in(server: str | None) -> "Client":
    """To a visitor, the site would only say that there is no team."""
    from bakeoff.cli.remote.client import Client

    client = Client.connect(server)
    client.get("me")
    return client


def _own(client: "Client", task: str) -> tuple[object, ...]:
    """The route of the caller's team."""
    if (pk := client.get("tasks", task)["team_id"]) is None:
        raise NotFound(
            f"You have no team in this task. Run `bakeoff team create {task} NAME`, "
            f"or `bakeoff team join {task} INVITATION`."
        )
    return "tasks", task, "teams", pk


def _print(client: "Client", task: str, team: Team, news: str = "You are in") -> None:
    facts = {
        "Status": _STATUSES.get(team["status"], team["status"]),
        "Members": ", ".join(team["members"]),
        "Affiliation": team["affiliation"],
        "Description": " ".join(team["description"].split()),
        **{f"Answer to {name}": value for name, value in team.get("answers", {}).items()},
        "Invitation": f"{client.server}/tasks/{task}/join/{team['invitation']}/",
    }
    print(printable(f"{news} the team “{team['name']}”."))
    for label, fact in facts.items():
        if fact != "":
            print(printable(f"  {label}: {fact}"))
    tell("Whoever has the invitation can join, until the team's first run.")
