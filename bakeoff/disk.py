"""Notices a full disk: in the data folder, the temporary folder or the database."""

import errno
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.utils.translation import gettext as _

from bakeoff.errors import Unavailable
from scoring.files import limits


def has_room() -> bool:
    """Whether the largest upload would fit. It lies in the temporary folder twice."""
    try:
        for folder, copies in ((settings.DATA_DIR, 1), (tempfile.gettempdir(), 2)):
            if shutil.disk_usage(folder).free < copies * limits().sent:
                return False
            with tempfile.TemporaryFile(dir=folder) as probe:  # Quotas and inodes run out too.
                probe.write(b"probe")
    except OSError:
        return False
    return True


def is_full(error: BaseException | None) -> bool:
    """Whether this error, or one that caused it, is for lack of space."""
    return error is not None and (
        getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(error, "sqlite_errorname", None) == "SQLITE_FULL"
        or getattr(error, "pgcode", None) == "53100"
        or is_full(error.__cause__)
    )


def refusal() -> Unavailable:
    return Unavailable(
        _("The server's disk is full, and nothing was counted. Tell the site's admin.")
    )


class UploadHandler(TemporaryFileUploadHandler):
    """Refuses an upload that the temporary folder has no room for."""

    def new_file(self, *args: Any, **details: Any) -> None:
        """The file goes at exit too, when a request that is cut off never closes it."""
        super().new_file(*args, **details)
        weakref.finalize(self.file, Path(self.file.temporary_file_path()).unlink, missing_ok=True)

    def receive_data_chunk(self, raw_data: bytes, start: int) -> None:
        try:
            self.file.write(raw_data)
            self.file.flush()
        except OSError as error:
            with suppress(OSError):
                self.file.close()
            if is_full(error):
                raise refusal() from error
            raise
