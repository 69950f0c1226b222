"""Folders of files, held in memory: a program's, the gold's and a run's."""

import os
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath

from scoring.errors import InputError
from scoring.files import File, archives, limits, sniff
from scoring.files.file import printable, read_up_to, shortened, too_large_unpacked_message
from scoring.language import gettext as _
from scoring.language import joined
from scoring.programs.outcome import Tree

#: These are zips inside, but a program reads each of them as one file.
_DOCUMENTS = re.compile(
    r"\.(?:npz|pt|pth|ckpt|keras|skops|xls[xmb]|docx|pptx|od[stp]|epub|jar|pyz)$", re.IGNORECASE
)
_DRIVE = re.compile(r"^[A-Za-z]:/")
#: In bytes. Most file systems take no longer name.
_LONGEST_NAME = 255
_LONGEST_PATH = 700


def read_tree(file: File) -> Tree:
    """A zip's or a tar's files, or else the one file as it is, even if it is compressed."""
    if _DOCUMENTS.search(file.name) or not archives.is_archive(file.data):
        sniff.refuse_stand_ins(file.data)
        return {_own_name(file.name): file.data}
    members = archives.unpack(file)
    return {_own_name(file.name): file.data} if members[0] is file else tree_of(members)


def tree_of(files: Iterable[File]) -> Tree:
    """The files by their names, if they can all be written into one folder and nowhere else."""
    tree: dict[str, bytes] = {}
    for file in files:
        path = _safe_path(file.name)
        if path in tree:
            raise InputError(_("Two files are named “{name}”. Keep one.").format(name=path))
        try:
            sniff.refuse_stand_ins(file.data, may_be_packed=True)
        except InputError as error:
            raise InputError(joined(": ", [path, error])) from None
        tree[path] = file.data
    folders = {str(folder) for path in tree for folder in PurePosixPath(path).parents}
    for path in sorted(folders & tree.keys()):
        message = _("“{name}” is both a file and a folder. Rename one of them.")
        raise InputError(message.format(name=path))
    return dict(sorted(tree.items()))


def pack(tree: Tree) -> bytes:
    """A zip that is neither dated nor compressed, so that equal trees give equal bytes anywhere."""
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in sorted(tree):
            member = zipfile.ZipInfo(path)
            member.create_system, member.external_attr = 3, 0o644 << 16
            archive.writestr(member, tree[path])
    return packed.getvalue()


def unpack(data: bytes) -> Tree:
    """What `pack` packed. Nothing is checked, so it is not for users' files."""
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {path: archive.read(path) for path in archive.namelist()}


def read_path(path: str | os.PathLike[str]) -> File:
    """A file, or a folder's files as a zip."""
    folder = Path(path)
    if not folder.is_dir():
        return File.read(path)
    try:
        tree = tree_of(_files_in(folder))
    except OSError as error:
        message = _("“{path}” cannot be read: {reason}.")
        raise InputError(message.format(path=error.filename, reason=error.strerror)) from None
    except InputError as error:
        raise InputError(joined(": ", [folder, error])) from None
    if not tree:
        raise InputError(_("The folder “{path}” holds no files.").format(path=folder))
    return File(f"{_own_name(folder.resolve().name)}.zip", pack(tree))


def wrapper(tree: Tree) -> str:
    """The folders that hold every file, as “a/b/”, or else “”."""
    shared = posixpath.commonpath([posixpath.dirname(path) for path in tree] or [""])
    return shared and f"{shared}/"


def unwrapped(tree: Tree) -> Tree | None:
    """The files without the folder around them all, and a lone archive or gzip file opened.

    None if there is nothing to take off.
    """
    start = len(wrapper(tree))
    inner: Tree = {path[start:]: data for path, data in tree.items()}
    if len(inner) == 1:
        [(name, data)] = inner.items()
        inner = _opened(File(name, data)) or inner
    return None if inner == tree else inner


def _opened(file: File) -> Tree | None:
    if _DOCUMENTS.search(file.name):
        return None
    try:
        tree = tree_of(archives.unpack(file))
    except InputError:
        return None
    start = len(wrapper(tree))
    return {path[start:]: data for path, data in tree.items()}


def _files_in(folder: Path) -> Iterator[File]:
    most = limits()
    room = most.unpacked
    for count, path in enumerate(_paths_in(folder, folder), 1):
        if count > most.members:
            message = _("The folder holds more files than the limit of {limit}. Keep fewer.")
            raise InputError(message.format(limit=most.members))
        with path.open("rb") as stream:
            data = None if path.stat().st_size > room else read_up_to(stream, room)
        if data is None:
            raise InputError(too_large_unpacked_message())
        room -= len(data)
        yield File(path.relative_to(folder).as_posix(), data)


def _paths_in(folder: Path, top: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        name = path.relative_to(top).as_posix()
        if archives.is_junk(name + "/" * path.is_dir()):
            continue
        if path.is_symlink() or not (path.is_dir() or path.is_file()):
            message = _("“{name}” is a link or a device. Put the file itself there.")
            raise InputError(message.format(name=printable(name)))
        _safe_path(name)  # This bounds the depth.
        yield from _paths_in(path, top) if path.is_dir() else [path]


def _safe_path(name: str) -> str:
    names = [each for each in _DRIVE.sub("", _tidy(name)).split("/") if each not in ("", ".")]
    if not names or ".." in names:
        message = _("The path “{name}” leads out of its folder. Pack the files from inside it.")
        raise InputError(message.format(name=shortened(name, 100)))
    path = "/".join(names)
    if len(path.encode()) > _LONGEST_PATH or any(len(x.encode()) > _LONGEST_NAME for x in names):
        raise InputError(_("The name “{name}” is too long.").format(name=shortened(name, 100)))
    return path


def _own_name(name: str) -> str:
    """A lone file's name is made to fit, since it may be all that a browser knew of it."""
    own = _tidy(name).rpartition("/")[2].encode()[-_LONGEST_NAME:].decode(errors="ignore")
    return own if own.strip(".") else "file"


def _tidy(name: str) -> str:
    # macOS writes an accented letter as two characters.
    return unicodedata.normalize("NFC", printable(name)).replace("\\", "/")
