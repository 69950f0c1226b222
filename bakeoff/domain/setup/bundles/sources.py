"""Finds a task's files in a folder or an archive. No path can reach outside either."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from django.utils.translation import gettext as _

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks
from bakeoff.domain.setup.bundles import icwb2, spec
from bakeoff.errors import Invalid
from scoring import File
from scoring.files import read_text, single, unpack

_YAML = (".yaml", ".yml")
_TASK_FILE_BYTES = 1 << 20

Reader = Callable[[str], AnyFile]


@dataclass(frozen=True)
class Bundle:
    task: spec.TaskSpec
    #: Reads a file by its path in the task file.
    read: Reader
    #: The digests of those of its gold files that an earlier edition released.
    released_gold: Collection[str] = ()


def from_path(path: Path) -> Bundle:
    """A task file, a folder or archive that holds one, or the 2005 release."""
    if path.is_dir():
        near = ("*", "*/*", "*/*/*")
        names = [each.relative_to(path).as_posix() for depth in near for each in path.glob(depth)]
        return _locate(names, lambda root: _folder(path / root))
    if path.suffix.lower() in _YAML:
        return _open(File.read(path), _folder(path.parent))
    return from_archive(File.read(path))


def from_archive(archive: File) -> Bundle:
    return _from_members(unpack(archive))


@contextmanager
def from_upload(archive: AnyFile) -> Iterator[Bundle]:
    """Like `from_archive`, but the files are unpacked onto the disk, and last for the block."""
    with checks.unpacked(archive) as members:
        yield _from_members(members)


def _from_members(members: Sequence[AnyFile]) -> Bundle:
    named = {member.name: member for member in members}

    def reader(root: str) -> Reader:
        def read(name: str) -> AnyFile:
            if member := named.get(posixpath.join(root, _inside(name))):
                return replace(member, name=name)
            raise _absent(name)

        return read

    return _locate(named, reader)


def _locate(names: Collection[str], reader: Callable[[str], Reader]) -> Bundle:
    found = [name for name in names if posixpath.basename(name) in (spec.TASK_FILE, "task.yml")]
    depth = min((name.count("/") for name in found), default=0)
    top = [name for name in found if name.count("/") == depth]
    if len(top) > 1:
        message = _("There is more than one task file here: {names}. Import one at a time.")
        raise Invalid(message.format(names=", ".join(sorted(top))))
    if top:
        root, name = posixpath.split(top[0])
        return _open(reader(root)(name), reader(root))
    if release := icwb2.recognise(names):
        return Bundle(release.task, reader(release.root))
    raise Invalid(
        _("This holds no task.yaml, and is not the 2005 release. Zip the task file with its data.")
    )


def _open(task_file: AnyFile, read: Reader) -> Bundle:
    described, listed = _parse(_small(task_file)), b""
    with suppress(Invalid):  # Most bundles have none.
        listed = _small(read(spec.RELEASED_GOLD)).data
    return Bundle(described, read, frozenset(listed.decode("utf-8-sig", "replace").split()))


def _parse(file: File) -> spec.TaskSpec:
    return spec.parse(read_text(_small(single(file))))


def _small(file: AnyFile) -> File:
    if on_disk.size(file) > _TASK_FILE_BYTES:
        raise Invalid(_("The task file is over 1 MB. Put long text in pages of their own."))
    return on_disk.load(file)


def _folder(root: Path) -> Reader:
    def read(name: str) -> File:
        path = (root / _inside(name)).resolve()
        if not path.is_relative_to(root.resolve()):
            raise _outside(name)
        if not path.is_file():
            raise _absent(name)
        return File(name, File.read(path).data)

    return read


def _inside(name: str) -> str:
    path = posixpath.normpath(name.replace("\\", "/"))
    if path.split("/")[0] in ("", "..") or "\0" in path or len(path) > 250:
        raise _outside(name)
    return path


def _outside(name: str) -> Invalid:
    message = _("“{name}” lies outside the task file's folder. Move the file inside.")
    return Invalid(message.format(name=name))


def _absent(name: str) -> Invalid:
    message = _("The task file names “{name}”, which is not there. Paths are relative to it.")
    return Invalid(message.format(name=name))
