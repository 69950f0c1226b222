"""`bakeoff backup` and `bakeoff restore`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated

import typer

from bakeoff.cli.output import tell
from bakeoff.cli.site import migrating, open_site
from bakeoff.errors import Invalid, Unavailable

_PIPE = Path("-")


def backup(
    file: Annotated[Path, typer.Argument(help="A new zip file, or - for standard output.")],
) -> None:
    """Write the database and all files to one archive. The site may be in use."""
    if file == _PIPE and sys.stdout.isatty():
        raise Invalid("A backup cannot go to a terminal. Name a file, or redirect the output.")
    if file != _PIPE and file.exists():
        raise Invalid(f"{file} exists already. Choose a new name.")
    if not file.parent.is_dir():
        raise Invalid(f"There is no folder {file.parent}. Make it first.")
    open_site(migrate=False)  # A backup taken before an upgrade must not perform the upgrade.
    from django.db import Error

    from bakeoff.backups import writing

    try:
        with _destination(file) as stream:
            lost = writing.write(stream)
    except Error as error:
        raise Unavailable(f"No backup was made: {str(error).strip()}") from None
    if lost:
        raise Unavailable(
            "The backup was written, but without these files, which storage has lost or changed: "
            + ", ".join(lost)
        )
    tell("Backed up the site. The archive holds the gold, so keep it private.")


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or - for standard input.")],
) -> None:
    """Fill an empty site from a backup, whichever database it came from."""
    open_site()
    from bakeoff.backups import restoring

    with _source(file) as stream, migrating():
        manifest = restoring.restore(stream)
    print(f"Restored the site as of {manifest.created_at:%Y-%m-%d %H:%M:%S} UTC")


@contextmanager
def _destination(file: Path) -> Iterator[IO[bytes]]:
    """The archive appears whole or not at all, and only its owner can read it."""
    if file == _PIPE:
        with _spool() as stream:
            yield stream
            stream.seek(0)
            shutil.copyfileobj(stream, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        return
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".draft-") as folder:
        draft = Path(folder, "backup")
        draft.touch(0o600)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)


@contextmanager
def _source(file: Path) -> Iterator[IO[bytes]]:
    with _spool() if file == _PIPE else file.open("rb") as stream:
        if file == _PIPE:
            shutil.copyfileobj(sys.stdin.buffer, stream)
        yield stream


def _spool() -> IO[bytes]:
    """A zip needs seeking, which a pipe lacks. The usual temporary folder may be in memory."""
    from django.conf import settings

    return tempfile.TemporaryFile(dir=settings.DATA_DIR)
