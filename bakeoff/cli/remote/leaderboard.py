"""`bakeoff leaderboard`."""

import json
from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from bakeoff.cli import flags
from bakeoff.cli.output import tell
from bakeoff.cli.remote import choosing
from bakeoff.cli.remote.choosing import Server, Slug, TaskName

if TYPE_CHECKING:
    from scoring.document import Document


def leaderboard(
    task: TaskName,
    phase: Slug = None,
    track: Slug = None,
    corpus: Slug = None,
    runs: Annotated[
        str, Option(metavar="primary|all|post-evaluation", help="Which runs to list.")
    ] = "primary",
    significance: Annotated[str, Option(help="In place of the task's own method.")] = "",
    category: Annotated[str, Option(metavar="NAME", help="Rank on its items alone.")] = "",
    answer: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Only the runs with this answer. May be repeated."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with every metric.")] = False,
    server: Server = None,
) -> None:
    """Print a site's leaderboard. A public one needs no login."""
    from bakeoff.cli.remote.client import Client

    answers = flags.pairs("--answer", "NAME=VALUE", answer)
    client = Client.connect(server)
    described = client.get("tasks", task)
    phase = choosing.phase(described, phase, visible=True)
    slugs = choosing.board(described, phase, track, corpus).values()
    view = {"runs": runs, "significance": significance, "category": category}
    view |= {f"answer-{name}": value for name, value in answers.items()}
    board = client.get("tasks", task, "leaderboards", *slugs, **view)
    if as_json:
        print(json.dumps(board, indent=2))
        return
    from bakeoff.cli.board import print_leaderboard

    tell(f"Board: {'/'.join(slugs)}")
    print_leaderboard(cast("Document", board), choosing.metrics(described, board))
