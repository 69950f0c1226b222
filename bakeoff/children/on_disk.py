"""Files that stay on the disk while the web server hands them on, so that it never holds them."""

import io
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from scoring import File
from scoring.files.file import Choices


@dataclass(frozen=True)
class FileOnDisk:
    """A temporary file, with a name for messages."""

    name: str
    path: Path
    choices: Choices = field(default_factory=Choices)

    @property
    def data(self) -> bytes:
        return self.path.read_bytes()


AnyFile = File | FileOnDisk


def write(file: File, folder: Path) -> FileOnDisk:
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as stream:
        stream.write(file.data)
    return FileOnDisk(file.name, Path(stream.name))


def load(file: AnyFile) -> File:
    return File(file.name, file.data, choices=file.choices)


def choosing(file: AnyFile, **choices: Any) -> AnyFile:
    return replace(file, choices=replace(file.choices, **choices))


def stream(file: AnyFile) -> io.BufferedReader | io.BytesIO:
    return file.path.open("rb") if isinstance(file, FileOnDisk) else io.BytesIO(file.data)


def size(file: AnyFile) -> int:
    return file.path.stat().st_size if isinstance(file, FileOnDisk) else len(file.data)
