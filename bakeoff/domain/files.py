"""Puts bytes into private storage and takes them out again."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from bakeoff.domain.writes import line
from bakeoff.errors import TooLarge, Unavailable
from bakeoff.models import StoredFile
from scoring import File
from scoring.files import limits, too_large_message

log = logging.getLogger(__name__)


def receive(upload: UploadedFile) -> File:
    """A file from a form or the API, refused by size before it is read."""
    if (upload.size or 0) > limits().sent:
        raise TooLarge(too_large_message())
    return File(upload.name or "", upload.read())


def store(file: File) -> StoredFile:
    """Store the bytes durably. The row is returned unsaved, for the caller's transaction."""
    name = line(PurePosixPath(file.name.replace("\\", "/")).name)[-200:] or "file"
    stored = StoredFile(name=name, sha256=digest(file.data), size=len(file.data))
    with _or_refuse(_("The file could not be stored, and nothing was counted. Try again soon.")):
        default_storage.save(stored.key, ContentFile(file.data))
    return stored


def saved(stored: StoredFile | None) -> StoredFile | None:
    if stored is not None and stored.pk is None:
        stored.save()
    return stored


def get(stored: StoredFile) -> File:
    """The file, checked against its digest."""
    with _or_refuse(_("A stored file could not be read. Try again soon.")):
        with default_storage.open(stored.key) as stream:
            data = stream.read()
        if digest(data) != stored.sha256:
            raise OSError(f"{stored.key} does not match its digest")
    return File(stored.name, data)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def _or_refuse(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has a family of errors of its own.
        log.exception("storage failed")
        raise Unavailable(message) from error
