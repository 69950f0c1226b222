"""Where a bundle's files lie: in a folder, a zip or an upload. No path can reach outside."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZipInfo

from django.utils.translation import gettext as _

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain.setup.bundles import zips
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.files import limits
from scoring.files.archives import is_junk
from scoring.files.file import printable, too_large_unpacked_message
from scoring.programs import trees

T = TypeVar("T")


class Place(ABC):
    """The folder of a task file. Names are paths as the task file writes them."""

    def read(self, name: str, most_files: int = 0) -> AnyFile:
        """A file, or the files of a folder as one zip, within the limits on an archive."""
        if self.is_file(name):
            return self._file(name)
        most = most_files or limits().members
        sizes = dict(islice(self.within(name), most + 1))
        if not sizes:
            message = _(
                "The task file names “{name}”, which is not there. Paths are relative to it."
            )
            raise Invalid(message.format(name=name))
        if len(sizes) > most:
            message = _("The folder “{name}” holds more files than the limit of {limit}.")
            raise InputError(message.format(name=name, limit=most))
        if sum(sizes.values()) > limits().unpacked:
            raise InputError(f"{name}: {too_large_unpacked_message()}")
        folder = inside(name)
        tree = {printable(path): self._file(f"{folder}/{path}").data for path in sizes}
        return File(f"{folder}.zip", trees.pack(tree))

    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        """Like `read`, for a file of any size."""
        return self._open(name) if self.is_file(name) else on_disk.stream(self.read(name))

    @abstractmethod
    def is_file(self, name: str) -> bool: ...

    @abstractmethod
    def within(self, folder: str) -> Iterator[tuple[str, int]]:
        """The path from there, and the size, of each file under a folder. Junk is skipped."""

    @abstractmethod
    def _file(self, name: str) -> AnyFile: ...

    def _open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return on_disk.stream(self._file(name))


@dataclass(frozen=True)
class Folder(Place):
    root: Path

    def is_file(self, name: str) -> bool:
        return self._path(name).is_file()

    def within(self, folder: str) -> Iterator[tuple[str, int]]:
        top = self._path(folder)
        if top == self.root.resolve() or not top.is_dir():
            return
        for path in top.rglob("*"):
            name = path.relative_to(top).as_posix()
            if is_junk(name) or (path.is_dir() and not path.is_symlink()):
                continue
            if not self.is_file(f"{folder}/{name}"):
                message = _("“{name}” is not a plain file. Put the files themselves in its place.")
                raise Invalid(message.format(name=printable(inside(f"{folder}/{name}"))))
            yield name, path.stat().st_size

    def _file(self, name: str) -> File:
        return File(name, File.read(self._path(name)).data)

    def _open(self, name: str) -> IO[bytes]:
        return self._path(name).open("rb")

    def _path(self, name: str) -> Path:
        path = Path(os.path.realpath(self.root / inside(name)))
        if not path.is_relative_to(self.root.resolve()):
            raise _outside(name)
        return path


@dataclass(frozen=True)
class Members(Place):
    """An archive that has been unpacked."""

    files: Mapping[str, AnyFile]

    def is_file(self, name: str) -> bool:
        return inside(name) in self.files

    def within(self, folder: str) -> Iterator[tuple[str, int]]:
        for name, file in under(self.files, inside(folder)).items():
            yield name, on_disk.size(file)

    def _file(self, name: str) -> AnyFile:
        return replace(self.files[inside(name)], name=name)


@dataclass(frozen=True)
class Zip(Place):
    """A zip on the server's own disk."""

    path: Path
    entries: Mapping[str, ZipInfo]

    def is_file(self, name: str) -> bool:
        return inside(name) in self.entries

    def within(self, folder: str) -> Iterator[tuple[str, int]]:
        for name, entry in under(self.entries, inside(folder)).items():
            yield name, entry.file_size

    def _file(self, name: str) -> File:
        if self.entries[inside(name)].file_size > limits().unpacked:
            raise InputError(f"{name}: {too_large_unpacked_message()}")
        with self._open(name) as stream:
            return File(name, stream.read(limits().unpacked))

    def _open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return zips.member(self.path, self.entries[inside(name)])


def under(named: Mapping[str, T], folder: str) -> dict[str, T]:
    """What lies under a folder, by its path from there. "" is the top."""
    start = f"{folder}/" if folder else ""
    return {
        name.removeprefix(start): each
        for name, each in named.items()
        if name.startswith(start) and ".." not in name.split("/")
    }


def inside(name: str) -> str:
    path = posixpath.normpath(name.replace("\\", "/"))
    if path.split("/")[0] in ("", "..") or "\0" in path or len(path) > 250:
        raise _outside(name)
    return path


def _outside(name: str) -> Invalid:
    message = _("“{name}” lies outside the task file's folder. Move the file inside.")
    return Invalid(message.format(name=name))
