"""Finds a task's files in a folder or an archive. No path can reach outside either."""

import posixpath
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from django.utils.translation import gettext as _

from bakeoff.domain.setup.bundles import icwb2, spec
from bakeoff.errors import Invalid
from scoring import File
from scoring.files import read_text, single, unpack

_YAML = (".yaml", ".yml")
_TASK_FILE_BYTES = 1 << 20


@dataclass(frozen=True)
class Bundle:
    task: spec.TaskSpec
    #: Reads a file by its path in the task file.
    read: Callable[[str], File]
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
    members = {member.name: member for member in unpack(archive)}

    def reader(root: str) -> Callable[[str], File]:
        def read(name: str) -> File:
            if member := members.get(posixpath.join(root, _inside(name))):
                return File(name, member.data)
            raise _absent(name)

        return read

    return _locate(members, reader)


def _locate(names: Collection[str], reader: Callable[[str], Callable[[str], File]]) -> Bundle:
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


def _open(task_file: File, read: Callable[[str], File]) -> Bundle:
    described, listed = _parse(task_file), File("", b"")
    with suppress(Invalid):  # Most bundles have none.
        listed = read(spec.RELEASED_GOLD)
    return Bundle(described, read, frozenset(listed.data.decode("utf-8-sig", "replace").split()))


def _parse(file: File) -> spec.TaskSpec:
    if len(file.data) > _TASK_FILE_BYTES:
        raise Invalid(_("The task file is over 1 MB. Put long text in pages of their own."))
    return spec.parse(read_text(single(file)))


def _folder(root: Path) -> Callable[[str], File]:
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
