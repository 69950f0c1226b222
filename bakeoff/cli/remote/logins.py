"""Which server to talk to, and with which token. A token goes to its own server alone."""

import json
import os
import re
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from bakeoff.cli.output import tell
from bakeoff.errors import Invalid

_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def address(typed: str) -> str:
    """One spelling for each server, so that its token is found again."""
    try:
        parts = urlsplit(typed.strip())
        is_plain = parts.port != 0 and parts.hostname and parts.username is None
    except ValueError:
        is_plain = False
    if not is_plain or parts.scheme not in _DEFAULT_PORTS or parts.query or parts.fragment:
        raise Invalid("Give the server's address like this: https://bakeoff.example.org")
    host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}{parts.path.rstrip('/').removesuffix('/api/v1')}"


def checked(token: str) -> str:
    token = token.strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise Invalid(
            "That is not a token. Make one on the site's account page, and copy it whole."
        )
    return token


def current(named: str | None) -> tuple[str, str | None]:
    """The server and its token, from `--server`, else the environment, else the latest login."""
    stored = _read()
    usual = os.environ.get("BAKEOFF_SERVER", "").strip() or stored["latest"]
    if not (named or usual):
        raise Invalid("No server is known. Run `bakeoff login URL`, or pass --server URL.")
    server = address(named or usual)
    if token := os.environ.get("BAKEOFF_TOKEN", "").strip():
        if not usual or address(usual) == server:
            return server, checked(token)
        tell(f"Note: BAKEOFF_TOKEN goes only to {usual}. Set BAKEOFF_SERVER to change that.")
    token = stored["tokens"].get(server, "")
    return server, checked(token) if token else None


def remember(server: str, token: str) -> Path:
    """Store the token where only this user can read it, and make its server the usual one."""
    path = _path()
    stored = {"latest": server, "tokens": _read()["tokens"] | {server: token}}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # A temporary file is owner-only from birth, and replacing it cannot lose the other tokens.
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        json.dump(stored, draft, indent=2)
    Path(draft.name).replace(path)
    return path


def _path() -> Path:
    return platformdirs.user_config_path("bakeoff") / "logins.json"


def _read() -> dict[str, Any]:
    try:
        stored = json.loads(_path().read_bytes())
    except FileNotFoundError:
        return {"latest": "", "tokens": {}}
    except ValueError:
        stored = None
    match stored:
        case {"latest": str(), "tokens": dict(tokens)} if all(
            isinstance(token, str) for token in tokens.values()
        ):
            return stored
    raise Invalid(f"{_path()} is damaged. Delete it and log in again.")
