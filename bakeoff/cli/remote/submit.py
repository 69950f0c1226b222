"""`bakeoff submit`."""

import io
import json
import sys
import tarfile
import time
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from bakeoff.cli import flags
from bakeoff.cli.output import printable, tell
from bakeoff.cli.remote import choosing
from bakeoff.cli.remote.choosing import Answers, Server, Slug, TaskName
from bakeoff.errors import Invalid, Refusal, TooLarge, Unavailable
from bakeoff.reports import numbers

if TYPE_CHECKING:
    from bakeoff.cli.remote.client import Client

Run = dict[str, Any]

_LONGEST_PAUSE = 3


def submit(
    task: TaskName,
    file: Annotated[
        Path, Argument(help="A run's file or folder, or a zip or tar of runs for several boards.")
    ],
    phase: Slug = None,
    track: Slug = None,
    corpus: Slug = None,
    name: Annotated[
        str, Option(help="The run's or the system's name, in place of the file's.")
    ] = "",
    resources: Annotated[str, Option(help="What an open-track run used.")] = "",
    field: Annotated[
        list[str] | None,
        Option(metavar="ROLE=NAME", help="The field of the records that holds the run, or the id."),
    ] = None,
    answer: Answers = None,
    no_wait: Annotated[bool, Option("--no-wait", help="Stop at the receipt.")] = False,
    patience: Annotated[
        int, Option(metavar="SECONDS", min=0, help="How long to ride out a server that is down.")
    ] = 120,
    server: Server = None,
) -> None:
    """Upload a run and wait for its score. Uploading to a closed track affirms its rule."""
    from bakeoff.cli.remote.client import Client, patiently

    chosen = flags.pairs("--field", "ROLE=NAME", field)
    if other := chosen.keys() - {"run", "id"}:
        raise Invalid(f"--field takes the role run or id, not “{min(other)}”.")
    answers = flags.pairs("--answer", "NAME=VALUE", answer)
    file, *others = flags.paths([file])
    if others:
        raise Invalid(f"That pattern fits {len(others) + 1} files. Send one at a time, or a zip.")
    file.stat()  # Nobody should wait for the site only to learn of a mistyped name.
    client = patiently(partial(Client.connect, server), patience)
    sent, data = _read(file, client.max_upload_bytes)
    described = patiently(partial(client.get, "tasks", task), patience)
    phase = choosing.phase(described, phase)
    boards = choosing.boards(described, phase)
    track = track and choosing.one("track", track, [each["track"] for each in boards])
    open_to = [each for each in boards if track in (None, each["track"])]
    many = not corpus and len(open_to) > 1 and _is_packed(data) and not file.is_dir()
    where = {"phase": phase, "track": track or ""}
    fields = where if many else choosing.board(described, phase, track, corpus)
    fields |= {"name": name, "resources": resources}
    fields |= {"field": chosen.get("run", ""), "id_field": chosen.get("id", "")}
    fields |= {"answers": json.dumps(answers)} if answers else {}
    route = ("tasks", task, "archives" if many else "submissions")
    # Sending again is safe: a team's identical file is the run that it already has.
    reply = patiently(partial(_upload, client, route, sent, data, fields), patience)
    outcomes = reply["files"] if many else [{"run": reply}]
    runs = [each["run"] for each in outcomes if each["run"]]
    problems = [
        f"{each['file']} was refused: {each['error']}" for each in outcomes if not each["run"]
    ]
    for run in runs:
        _print_receipt(run)
    for run in [] if no_wait else runs:
        problems += _report(described, _wait(client, run["id"], patience))
    if problems:
        raise Refusal("\n".join(problems))


def _read(path: Path, most: int) -> tuple[str, bytes]:
    """The name and the bytes to send. A folder is one run, for an organizer's program."""
    if path.is_dir():
        from scoring.programs import trees

        folder = trees.read_path(path)
        name, data = folder.name, folder.data
    else:
        with path.open("rb") as stream:
            name, data = path.name, stream.read(most + 1)
    if len(data) > most:
        limit = f"{most / (1 << 20):.3g} MiB"
        raise TooLarge(f"{path} is over the site's limit of {limit}. Compress it with gzip or zip.")
    return name, data


def _is_packed(data: bytes) -> bool:
    """Whether this is a zip or a tar, whose members have names. A gzipped run is neither."""
    try:
        return zipfile.is_zipfile(io.BytesIO(data)) or tarfile.is_tarfile(io.BytesIO(data))
    except (EOFError, zlib.error):  # The site will say what is wrong with it.
        return False


def _upload(
    client: "Client", route: tuple[str, ...], name: str, data: bytes, fields: dict[str, str]
) -> dict[str, Any]:
    from rich.console import Console
    from rich.progress import wrap_file

    with wrap_file(
        io.BytesIO(data),
        len(data),
        description="Uploading",
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as stream:
        return client.post(*route, data=fields, files={"file": (printable(name), stream)})


def _print_receipt(run: Run) -> None:
    board = f"{run['phase']}/{run['track']}/{run['corpus']}"
    print(printable(f"Run #{run['id']} “{run['name']}” on {board}, received {run['received_at']}"))
    print(printable(f"  SHA-256 {run['sha256']}"))
    for warning in run["warnings"]:
        tell(f"Warning: {warning}")


def _wait(client: "Client", pk: int, patience: int) -> Run:
    """The run once it is finished. Each change of its place in the queue is told."""
    from bakeoff.cli.remote.client import patiently

    told, pause = "", 0.2
    while True:
        try:
            run = patiently(partial(client.get, "submissions", pk), patience)
        except Unavailable as error:
            raise Unavailable(f"{error} Run #{pk} was received, and will be scored.") from None
        if run["state"] not in ("queued", "scoring"):
            return run
        place = run["queue_place"]
        news = f"Run #{pk} is " + (f"number {place} in the queue." if place else "being scored.")
        if not run["worker_alive"]:
            news += " No worker is running. The run is safe, and you may stop waiting."
        if news != told:
            tell(told := news)
        time.sleep(pause)
        pause = min(1.5 * pause, _LONGEST_PAUSE)


def _report(task: choosing.Task, run: Run) -> list[str]:
    """Print what became of a finished run. If it failed, the lines that say why are returned."""
    if log := run.get("log"):
        tell("\n".join([f"The log of run #{run['id']}:", *log.expandtabs(4).splitlines()]))
    message = [f"  {line}" for line in (run.get("message") or "").splitlines()]
    if run["state"] == "failed":
        return [f"Run #{run['id']} could not be scored: {run['error']}", *message]
    for line in [f"Run #{run['id']} is scored: {_scores(task, run)}", *message]:
        print(printable(line))
    return []


def _scores(task: choosing.Task, run: Run) -> str:
    if run["metrics"] is None:
        return "its scores are hidden until the organizers release them."
    task = choosing.subtask(task, run["corpus"])
    shown = [
        each for each in choosing.metrics(task) if each.headline or each.name == task["metric"]
    ]
    shown.sort(key=lambda each: each.name != task["metric"])
    return ", ".join(
        f"{each.label} {numbers.score(value, each, plain=True)}"
        for each in shown
        if (value := run["metrics"].get(each.name)) is not None
    )
