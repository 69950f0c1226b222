"""Reads a zip on the server's own disk one file at a time, however large it is."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from django.utils.translation import gettext as _

from scoring import InputError
from scoring.files.archives import zip_entries


def is_zip(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) == b"PK\x03\x04"


def entries(path: Path) -> dict[str, ZipInfo]:
    with _opened(path) as archive:
        return zip_entries(archive)


@contextmanager
def member(path: Path, entry: ZipInfo) -> Iterator[IO[bytes]]:
    with _opened(path) as archive, archive.open(entry) as stream:
        yield stream


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError, OSError):
        message = _("The archive is damaged or incomplete. Make it again, or send the file inside.")
        raise InputError(message) from None
