"""Puts bytes into private storage and takes them out again."""

import hashlib
import logging
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings
from django.core.files import File as DjangoFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.utils.translation import gettext as _

from bakeoff import disk, storage
from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain.writes import line
from bakeoff.errors import TooLarge, Unavailable
from bakeoff.models import StoredFile
from scoring import File
from scoring.files import limits, too_large_message
from scoring.files.file import MIB, Choices

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Opened:
    """A file on its way out. Whoever sends it closes it."""

    name: str
    stream: IO[bytes]
    size: int


@dataclass(frozen=True)
class _Digested(FileOnDisk):
    """Too large to digest again, as a form's guard does under the task's lock."""

    sha256: str = ""


def most_attached() -> int:
    return settings.MAX_ATTACHMENT_MB * MIB


def too_large_to_attach() -> TooLarge:
    message = _(
        "The file is larger than the limit of {limit} MiB for an attachment. "
        "Split it, or put it elsewhere and add a link."
    )
    return TooLarge(message.format(limit=settings.MAX_ATTACHMENT_MB))


def receive(upload: UploadedFile) -> AnyFile:
    """A file from a form or the API, refused by size. A large one lasts as long as the request."""
    if (upload.size or 0) > limits().sent:
        raise TooLarge(too_large_message())
    return _received(upload)


def receive_attachment(upload: UploadedFile) -> AnyFile:
    if (upload.size or 0) > most_attached():
        raise too_large_to_attach()
    file = _received(upload)
    if isinstance(file, FileOnDisk):
        return _Digested(file.name, file.path, sha256=digest_of(file))
    return file


def _received(upload: UploadedFile) -> AnyFile:
    if isinstance(upload, TemporaryUploadedFile):
        return FileOnDisk(upload.name or "", Path(upload.temporary_file_path()))
    return File(upload.name or "", upload.read())


def store(file: AnyFile) -> StoredFile:
    """Store the bytes durably. The row is returned unsaved, for the caller's transaction."""
    stored = StoredFile(name=own_name(file), sha256=digest_of(file), size=on_disk.size(file))
    put(stored.key, file)
    return stored


def store_attachment(name: str, stream: IO[bytes]) -> StoredFile:
    """Like `store`, from a stream that can be rewound."""
    found, size = hashlib.sha256(), 0
    while block := stream.read(MIB):
        found.update(block)
        if (size := size + len(block)) > most_attached():
            raise TooLarge(f"{name}: {too_large_to_attach()}")
    stored = StoredFile(name=own_name(File(name, b"")), sha256=found.hexdigest(), size=size)
    put_stream(stored.key, stream)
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
    with on_disk.stream(file) as stream:
        put_stream(key, stream)


def put_stream(key: str, stream: IO[bytes]) -> None:
    with or_refuse(_("The file could not be stored, and nothing was counted. Try again soon.")):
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


def opened(stored: StoredFile) -> Opened:
    with or_refuse(_("A stored file could not be read. Try again soon.")):
        return Opened(stored.name, storage.open_stream(stored.key), stored.size)


def blocks(stored: StoredFile) -> Iterator[bytes]:
    """A stored file's bytes in pieces, checked against their digest after the last."""
    found = hashlib.sha256()
    message = _("A stored file could not be read. Try again soon.")
    with or_refuse(message), closing(storage.open_stream(stored.key)) as stream:
        while block := stream.read(MIB):
            found.update(block)
            yield block
        if found.hexdigest() != stored.sha256:
            raise OSError(f"{stored.key} does not match its digest")


def digest_of(file: AnyFile) -> str:
    if isinstance(file, _Digested):
        return file.sha256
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
