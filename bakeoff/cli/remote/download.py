"""`bakeoff download`."""

import hashlib
import re
import sys
import tempfile
from email.message import Message
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote import choosing
from bakeoff.cli.remote.choosing import Server, TaskName
from bakeoff.errors import Forbidden, Invalid, NotFound

if TYPE_CHECKING:
    from bakeoff.cli.remote.client import Client

Only = Annotated[str | None, typer.Option(metavar="NAME", help="Only this one, not all.")]


def download(
    task: TaskName,
    phase: Only = None,
    corpus: Only = None,
    to: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="In place of one named after the task.")
    ] = None,
    accept_licence: Annotated[
        bool, typer.Option("--accept-licence", help="Accept the licences without being asked.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that differ from the site's.")
    ] = False,
    server: Server = None,
) -> None:
    """Download a task's training data, test input and released gold."""
    from bakeoff.cli.remote.client import Client

    client = Client.connect(server)
    described = client.get("tasks", task)
    corpora = {offer["corpus"] for offer in _offers(described, phase, corpus)}
    for each in described["corpora"]:
        if each["licence_needed"] and each["slug"] in corpora:
            _accept(client, task, each, without_asking=accept_licence)
    offers = _offers(client.get("tasks", task), phase, corpus)
    if all(offer["refusal"] for offer in offers):
        _fetch(client, task, offers[0])  # Its refusal says best what to do.
        raise Forbidden(offers[0]["refusal"])
    for offer in offers:
        if not offer["refusal"]:
            name, data = _fetch(client, task, offer)
            print(printable(_save((to or Path(_plain(task))) / name, data, overwrite=overwrite)))
        elif offer["part"] != "gold":
            tell(f"Skipped the {offer['part']} of {offer['corpus']}: {offer['refusal']}")


def _offers(task: choosing.Task, phase: str | None, corpus: str | None) -> list[dict[str, Any]]:
    for noun, named, known in ("phase", phase, task["phases"]), ("corpus", corpus, task["corpora"]):
        if named is not None:
            choosing.one(noun, named, [each["slug"] for each in known])
    offers = [
        offer
        for offer in task["downloads"]
        if corpus in (None, offer["corpus"]) and (phase is None or offer["phase"] in (None, phase))
    ]
    if not offers:
        raise NotFound("There is no data to download here yet.")
    return offers


def _accept(client: "Client", task: str, corpus: dict[str, Any], *, without_asking: bool) -> None:
    client.get("me")  # Nobody should read a licence only to learn that they must log in first.
    tell(f"The licence of {corpus['name']}:\n{corpus['licence']}")
    if not (without_asking or (sys.stdin.isatty() and typer.confirm("Accept it?", err=True))):
        raise Forbidden(f"To download {corpus['name']}, accept its licence with --accept-licence.")
    as_read = {"sha256": hashlib.sha256(corpus["licence"].encode()).hexdigest()}
    client.send("POST", "tasks", task, "corpora", corpus["slug"], "licence", params=as_read)


def _fetch(client: "Client", task: str, offer: dict[str, Any]) -> tuple[str, bytes]:
    phase = ["phases", offer["phase"]] if offer["phase"] else []
    response = client.send("GET", "tasks", task, *phase, "corpora", offer["corpus"], offer["part"])
    headers = Message()
    headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
    return _plain(headers.get_filename() or f"{offer['corpus']}_{offer['part']}"), response.content


def _plain(name: str) -> str:
    """A name with no folder or drive in it, that is neither hidden nor like an option."""
    return re.sub(r"[^\w.-]", "_", name)[-80:].lstrip(".-") or "data"


def _save(path: Path, data: bytes, *, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        if path.read_bytes() != data:
            raise Invalid(f"{path} differs from the site's file. Move it, or pass --overwrite.")
        return path
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # Never leave half a file.
        draft = Path(folder, path.name)
        draft.write_bytes(data)
        return draft.replace(path)
