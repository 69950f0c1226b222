"""The `bakeoff` command. Commands import what is heavy late, so that it starts quickly."""

import io
import os
import sys

import typer

from bakeoff.cli import backups, score, serve, tasks, users, worker
from bakeoff.cli.output import tell
from bakeoff.cli.remote import download, leaderboard, login, phases, submit, team
from bakeoff.cli.significance import NamingMethods
from bakeoff.errors import Refusal

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.callback()
def _root() -> None:
    """Run shared tasks, score their runs and learn which differences are real."""


app.command(cls=NamingMethods)(score.score)
app.command()(login.login)
app.add_typer(team.app, name="team")
app.command()(download.download)
app.command()(submit.submit)
app.command(cls=NamingMethods)(leaderboard.leaderboard)
app.command()(serve.serve)
app.command()(worker.worker)
app.command()(backups.backup)
app.command()(backups.restore)
app.add_typer(phases.app, name="phase")
app.add_typer(users.app, name="user")
app.add_typer(tasks.app, name="task")


def main() -> None:
    """Run a command. A refusal is one message on standard error and exit code 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Typer ends quietly on a broken pipe, but only if the write happens while it runs.
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    # On Windows, Typer would expand patterns and variables in every word, even in a team's name.
    words = [os.path.expanduser(x) if x[:2] in ("~/", "~\\") else x for x in sys.argv[1:]]  # noqa: PTH111
    try:
        app(words, prog_name="bakeoff")
    except OSError as error:
        reason = error.strerror or str(error)
        tell(f"Error: {error.filename}: {reason}" if error.filename else f"Error: {reason}")
        sys.exit(1)
    except (Refusal, ValueError) as error:
        from scoring import InputError

        if not isinstance(error, Refusal | InputError):
            raise
        tell(f"Error: {error}")
        sys.exit(1)
