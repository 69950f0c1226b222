"""`bakeoff download`."""

import hashlib
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from email.message import Message
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote import choosing
from bakeoff.cli.remote.choosing import Server, TaskName
from bakeoff.errors import Forbidden, Invalid, NotFound, Unavailable

if TYPE_CHECKING:
    from bakeoff.cli.remote.client import Client

Offer = dict[str, Any]
Only = Annotated[str | None, typer.Option(metavar="NAME", help="Only this one, not all.")]

#: Windows keeps these names for devices, whatever their suffix.
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³])(\.|$)", re.IGNORECASE)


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
    """Download a task's training data, attachments, test input and released gold."""
    from bakeoff.cli.remote.client import Client

    client = Client.connect(server)
    described = client.get("tasks", task)
    corpora = {offer["corpus"] for offer in _offers(described, phase, corpus)}
    for each in described["corpora"]:
        if each["licence_needed"] and each["slug"] in corpora:
            _accept(client, task, each, without_asking=accept_licence)
    offers = _offers(client.get("tasks", task), phase, corpus)
    if all(offer["refusal"] for offer in offers):
        client.send("GET", *_route(task, offers[0]))  # Its refusal says best what to do.
        raise Forbidden(offers[0]["refusal"])
    folder = to or Path(_plain(task))
    for offer in offers:
        if offer["refusal"]:
            if offer["part"] != "gold":
                what = f"attachment “{offer['name']}”" if "name" in offer else offer["part"]
                tell(f"Skipped the {what} of {offer['corpus']}: {offer['refusal']}")
        elif offer.get("url"):
            print(printable(f"{offer['name']} ({offer['corpus']}) is at {offer['url']}"))
        else:
            print(printable(_fetch(client, task, offer, folder, overwrite=overwrite)))


def _offers(task: choosing.Task, phase: str | None, corpus: str | None) -> list[Offer]:
    for noun, named, known in ("phase", phase, task["phases"]), ("corpus", corpus, task["corpora"]):
        if named is not None:
            choosing.one(noun, named, [each["slug"] for each in known])
    # An older site has neither attachments nor inputs as given.
    given = [
        each | {"part": "input-as-given", "refusal": None} for each in task.get("given_inputs", [])
    ]
    offers = [
        offer
        for offer in (*task["downloads"], *given, *_attachments(task))
        if corpus in (None, offer["corpus"]) and (phase is None or offer["phase"] in (None, phase))
    ]
    if not offers:
        raise NotFound("There is no data to download here yet.")
    return offers


def _attachments(task: choosing.Task) -> Iterator[Offer]:
    """Each file with a place of its own, in a folder named after its corpus."""
    taken = set()
    for each in task.get("attachments", []):
        place = Path(_plain(each["corpus"]), _plain(each["file_name"] or ""))
        if each["file_name"]:
            while str(place).casefold() in taken:
                place = place.with_name(f"{_plain(str(each['id']))}_{place.name}")
            taken.add(str(place).casefold())
        yield each | {"part": "attachments", "phase": None, "place": place}


def _accept(client: "Client", task: str, corpus: dict[str, Any], *, without_asking: bool) -> None:
    client.get("me")  # Nobody should read a licence only to learn that they must log in first.
    tell(f"The licence of {corpus['name']}:\n{corpus['licence']}")
    if not (without_asking or (sys.stdin.isatty() and typer.confirm("Accept it?", err=True))):
        raise Forbidden(f"To download {corpus['name']}, accept its licence with --accept-licence.")
    as_read = {"sha256": hashlib.sha256(corpus["licence"].encode()).hexdigest()}
    client.send("POST", "tasks", task, "corpora", corpus["slug"], "licence", params=as_read)


def _route(task: str, offer: Offer) -> list[object]:
    phase = ["phases", offer["phase"]] if offer["phase"] else []
    number = [offer["id"]] if "id" in offer else []
    return ["tasks", task, *phase, "corpora", offer["corpus"], offer["part"], *number]


def _fetch(client: "Client", task: str, offer: Offer, folder: Path, *, overwrite: bool) -> Path:
    expected = offer.get("sha256")
    if "place" in offer and _is_there(folder / offer["place"], expected, overwrite=overwrite):
        return folder / offer["place"]
    with client.stream("GET", *_route(task, offer)) as response:
        headers = Message()
        headers["Content-Disposition"] = response.headers.get("Content-Disposition", "")
        name = _plain(headers.get_filename() or f"{offer['corpus']}_{offer['part']}")
        path: Path = folder / offer.get("place", name)
        _save(path, response.iter_bytes(), expected, overwrite=overwrite)
    return path


def _plain(name: str) -> str:
    """A name with no folder or drive in it, that is not hidden, like an option, or a device."""
    name = re.sub(r"[^\w.-]", "_", name)[-80:].lstrip(".-").rstrip(".") or "data"
    return f"_{name}" if _DEVICE.match(name) else name


def _save(path: Path, blocks: Iterable[bytes], expected: str | None, *, overwrite: bool) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:  # Never leave half a file.
        draft = Path(folder, path.name)
        with draft.open("wb") as stream:
            stream.writelines(blocks)
        digest = _digest(draft)
        if expected not in (None, digest):
            raise Unavailable(
                f"{path} does not match the site's digest, so it was not kept. "
                "Try again, and tell the organizers if it fails again."
            )
        if not _is_there(path, digest, overwrite=overwrite):
            draft.replace(path)


def _is_there(path: Path, digest: str | None, *, overwrite: bool) -> bool:
    if not path.exists():
        return False
    is_same = _digest(path) == digest
    if not (is_same or overwrite):
        raise Invalid(f"{path} differs from the site's file. Move it, or pass --overwrite.")
    return is_same


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
