"""`bakeoff login`."""

import codecs
import sys
from typing import Annotated
from urllib.parse import urlsplit

import typer

from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote import logins

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def login(
    url: Annotated[str, typer.Argument(help="The address of the site's home page.")],
    token: Annotated[
        str | None, typer.Option(help="Without it, the token is asked for or read from a pipe.")
    ] = None,
) -> None:
    """Check an API token, and keep it for the commands that talk to its site."""
    from bakeoff.cli.remote.client import Client

    server = logins.address(url)
    if server.startswith("http:") and urlsplit(server).hostname not in _THIS_MACHINE:
        tell("Warning: over http, others on the network can read the token. Prefer https.")
    token = logins.checked(_ask(server) if token is None else token)
    me = Client(server, token).get("me")
    path = logins.remember(server, token)
    print(printable(f"Logged in to {server} as {me['username']}. The token is kept in {path}."))


def _ask(server: str) -> str:
    if sys.stdin.isatty():
        return typer.prompt(f"Token, from your account page at {server}", hide_input=True, err=True)
    piped = sys.stdin.buffer.read(1000)
    # Windows PowerShell saves a file as UTF-16.
    is_wide = piped.startswith(codecs.BOM_UTF16_LE)
    return piped.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")
