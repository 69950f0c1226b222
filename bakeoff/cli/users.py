"""`bakeoff user`."""

import secrets
from typing import Annotated

import typer

from bakeoff.cli.site import open_site

app = typer.Typer(no_args_is_help=True, help="Manage this site's accounts.")


@app.command()
def create(
    name: str,
    email: Annotated[str, typer.Option(help="The account's address.")],
    organizer: Annotated[bool, typer.Option("--organizer", help="May create tasks.")] = False,
    admin: Annotated[bool, typer.Option("--admin", help="Manages users and all tasks.")] = False,
) -> None:
    """Create an account, and print its first password."""
    open_site()
    from bakeoff.domain import accounts, verification

    password = secrets.token_urlsafe(12)
    user = accounts.create(name, email=email, password=password, organizer=organizer, admin=admin)
    verification.send_link(user)
    print(f"Created {user.username} with the password {password}")


@app.command()
def token(name: str) -> None:
    """Print a new API token for an account."""
    open_site()
    from bakeoff.domain import accounts

    print(accounts.issue_token(accounts.named(name), "command line"))


@app.command()
def verify(name: str) -> None:
    """Count an account's address as verified, with no mail."""
    open_site()
    from bakeoff.domain import accounts, verification

    user = accounts.owner(name)
    verification.vouch_for(user)
    print(f"Verified {user.email} for {user.username}")


@app.command()
def reset(name: str) -> None:
    """Print a link at which an account's password can be set once."""
    open_site()
    from django.conf import settings

    from bakeoff.domain import accounts

    print(settings.SITE_URL + accounts.reset_path(accounts.named(name)))
