"""Puts bytes into private storage and takes them out again."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from django.core.files import File as DjangoFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.utils.translation import gettext as _

from bakeoff import disk
from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain.writes import line
from bakeoff.errors import TooLarge, Unavailable
from bakeoff.models import StoredFile
from scoring import File
from scoring.files import limits, too_large_message
from scoring.files.file import Choices

log = logging.getLogger(__name__)


def receive(upload: UploadedFile) -> AnyFile:
    """A file from a form or the API, refused by size. A large one lasts as long as the request."""
    if (upload.size or 0) > limits().sent:
        raise TooLarge(too_large_message())
    if isinstance(upload, TemporaryUploadedFile):
        return FileOnDisk(upload.name or "", Path(upload.temporary_file_path()))
    return File(upload.name or "", upload.read())


def store(file: AnyFile) -> StoredFile:
    """Store the bytes durably. The row is returned unsaved, for the caller's transaction."""
    stored = StoredFile(name=own_name(file), sha256=digest_of(file), size=on_disk.size(file))
    put(stored.key, file)
    return stored


def accept(file: AnyFile, found: Mapping[str, str]) -> StoredFile:
    """Store a file that has passed its check, with what its reader `found`, to be read so again."""
    stored = store(file)
    # Each file of a parallel set has its own findings, which the same choices lead to again.
    given = vars(file.choices) if file.choices.is_parallel else {}
    chosen = {**given, **found, "is_accepted": True}
    stored.choices = {key: value for key, value in chosen.items() if value}
    return stored


def own_name(file: AnyFile) -> str:
    """Its name without any folders."""
    return line(PurePosixPath(file.name.replace("\\", "/")).name)[-200:] or "file"


def put(key: str, file: AnyFile) -> None:
    message = _("The file could not be stored, and nothing was counted. Try again soon.")
    with or_refuse(message), on_disk.stream(file) as stream:
        default_storage.save(key, DjangoFile(stream))


def saved(stored: StoredFile | None) -> StoredFile | None:
    if stored is not None and stored.pk is None:
        stored.save()
    return stored


def get(stored: StoredFile) -> File:
    return File(stored.name, read(stored.sha256), choices=Choices(**stored.choices))


def read(sha256: str) -> bytes:
    """A stored file's bytes, checked against their digest."""
    key = StoredFile(sha256=sha256).key
    with or_refuse(_("A stored file could not be read. Try again soon.")):
        with default_storage.open(key) as stream:
            data = stream.read()
        if digest(data) != sha256:
            raise OSError(f"{key} does not match its digest")
    return data


def digest_of(file: AnyFile) -> str:
    with on_disk.stream(file) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@contextmanager
def or_refuse(message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each backend has a family of errors of its own.
        log.exception("storage failed")
        raise (disk.refusal() if disk.is_full(error) else Unavailable(message)) from error
