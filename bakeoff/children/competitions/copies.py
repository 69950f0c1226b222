"""Finds copies of the reference data in what participants would be given."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from bakeoff.children import on_disk
from bakeoff.children.competitions import archives
from bakeoff.children.on_disk import AnyFile
from scoring import File, InputError
from scoring.files import limits, read_text, unpack
from scoring.files.file import too_large_unpacked_message
from scoring.language import gettext as _
from scoring.programs import trees

#: Less than this may stand in another file by chance, so only a whole file counts as a copy.
_TELLING = 64
_END = 1024
_DEEPEST = 5
_AS_SPACES = bytes.maketrans(b'\t\r\n,;"', b" " * 6)


@dataclass(frozen=True)
class Mark:
    """The two ends of a secret file, by which its copies are known."""

    start: bytes
    end: bytes

    def is_in(self, text: bytes) -> bool:
        if len(self.start) < _TELLING:
            return text == self.start
        return self.start in text and self.end in text


@dataclass(frozen=True)
class Cleaned:
    #: The paths of the files that hold a copy.
    removed: list[str]
    #: The others as a zip, if there are both.
    rest: bytes = b""


def marks(reference: AnyFile) -> set[Mark]:
    files = [File(*each) for each in trees.read_tree(on_disk.load(reference)).items()]
    for file in list(files):
        with suppress(InputError):
            files += [each for each in unpack(file) if each is not file]
    return {Mark(text[:_END], text[-_END:]) for file in files if (text := _body(file.data))}


def is_copy(data: bytes, secret: Collection[Mark]) -> bool:
    text = _plain(data)
    return any(mark.is_in(text) for mark in secret)


def cleaned(given: AnyFile, secret: Collection[Mark]) -> Cleaned:
    """An archive inside it that holds a copy is removed whole."""
    file = on_disk.load(given)
    if not _Search(secret).finds(file):
        return Cleaned([])
    members, search = archives.unpacked(file), _Search(secret)
    kept = {each.name: each.data for each in members if not search.finds(each)}
    # With none to name, the copy was among the junk, such as a notebook's checkpoints.
    removed = [each.name for each in members if each.name not in kept] or ["…"]
    return Cleaned(removed, trees.pack(kept) if kept else b"")


class _Search:
    def __init__(self, secret: Collection[Mark]) -> None:
        self.secret = secret
        self.room = 2 * limits().unpacked

    def finds(self, file: File, depth: int = 0) -> bool:
        if depth > _DEEPEST:
            raise InputError(_("It holds archives within archives, too deep to look through."))
        if is_copy(file.data, self.secret):
            return True
        return any(self.finds(each, depth + 1) for each in self._inside(file))

    def _inside(self, file: File) -> Iterator[File]:
        if not file.data.startswith(b"PK\x03\x04"):
            for each in archives.unpacked(file):
                if each.data is not file.data:
                    self._spend(len(each.data))
                    yield each
            return
        try:  # Unlike unpacking, this passes over nothing.
            with zipfile.ZipFile(BytesIO(file.data)) as archive:
                self._spend(sum(entry.file_size for entry in archive.infolist()))
                for entry in archive.infolist():
                    with archive.open(entry) as stream:
                        yield File(entry.filename, stream.read(entry.file_size))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
            message = _("“{name}” is damaged or locked, so it cannot be looked through.")
            raise InputError(message.format(name=file.name)) from None

    def _spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0:
            raise InputError(too_large_unpacked_message())


def _body(data: bytes) -> bytes:
    """A copy may lack the header, or have another, so the first line counts only if it must."""
    rest = _plain(_decoded(data).partition(b"\n")[2])
    return rest if len(rest) >= _TELLING else _plain(data)


def _decoded(data: bytes) -> bytes:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        with suppress(InputError):
            data = read_text(File("", data)).encode()
    return data.removeprefix(b"\xef\xbb\xbf")


def _plain(data: bytes) -> bytes:
    """The same however the text or the table was saved."""
    data = _decoded(data).translate(_AS_SPACES).lower()
    while b"  " in data:  # Splitting would need many times the memory.
        data = data.replace(b"  ", b" ")
    return data.strip()
