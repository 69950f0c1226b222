"""Where files live: a folder, or an S3-compatible bucket. Neither has a public URL."""

import os
import tempfile
from pathlib import Path
from typing import IO, Any

from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, default_storage


class DurableStorage(FileSystemStorage):
    """A file appears whole or not at all, and is on the disk before `save` returns."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name  # Names are digests, so the same name means the same content.

    def _save(self, name: str, content: File) -> str:
        target = Path(self.path(name))
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=target.parent, prefix=".draft-")
        try:
            with os.fdopen(handle, "wb") as stream:
                stream.writelines(content.chunks())
                stream.flush()
                os.fsync(handle)
            Path(draft).replace(target)
        finally:
            Path(draft).unlink(missing_ok=True)
        for folder in target.parents[:2]:
            _sync_folder(folder)
        return name


def _sync_folder(folder: Path) -> None:
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def open_stream(key: str) -> IO[bytes]:
    """A stored file, to be read in pieces. A bucket's own file would fetch it all into memory."""
    file: Any = default_storage.open(key)
    return file.obj.get()["Body"] if hasattr(file, "obj") else file


def object_storage(**options: Any) -> Storage:
    """A bucket that gives up quickly when it does not answer."""
    try:
        from boto3.s3.transfer import TransferConfig
        from botocore.config import Config
        from storages.backends.s3 import S3Storage
    except ImportError:
        raise ImproperlyConfigured("BAKEOFF_S3_BUCKET needs the package's s3 extra.") from None
    config = Config(
        connect_timeout=3,
        read_timeout=10,
        retries={"max_attempts": 1},
        # Some servers refuse chunked checksums, or store them as content. Reads check the digest.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    one_part_at_a_time = TransferConfig(use_threads=False)  # Each part is held in memory.
    return S3Storage(client_config=config, transfer_config=one_part_at_a_time, **options)
