"""Opens a competition's archives. Its data may be folders of images, so they hold more files."""

import os
import posixpath
from pathlib import Path

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from scoring import File
from scoring.files import limits, unpack

NAMES = ("competition.yaml", "competition.yml")
_SETTING = "BAKEOFF_MAX_MEMBERS"


def most_files() -> int:
    return 25 * limits().members


def members(archive: AnyFile, folder: Path) -> list[FileOnDisk]:
    """None, unless it is a competition's bundle."""
    found = unpacked(archive)
    if not any(posixpath.basename(each.name) in NAMES for each in found):
        return []
    return [on_disk.write(each, folder) for each in found]


def unpacked(archive: AnyFile) -> list[File]:
    """Only for a child, which does one thing at a time, so that nothing else meets this limit."""
    usual = os.environ.get(_SETTING, "")
    os.environ[_SETTING] = str(most_files())
    try:
        return unpack(on_disk.load(archive))
    finally:
        os.environ[_SETTING] = usual
