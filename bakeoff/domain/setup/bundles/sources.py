"""Finds a task's files in a folder or an archive. No path can reach outside either."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from bakeoff.children import on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks
from bakeoff.domain.setup.bundles import icwb2, spec, zips
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.files import limits, read_text, single, unpack
from scoring.files.archives import too_many_members_message
from scoring.files.file import too_large_unpacked_message

_YAML = (".yaml", ".yml")
_TASK_FILE_BYTES = 1 << 20

T = TypeVar("T")
Reader = Callable[[str], AnyFile]
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Bundle:
    task: spec.TaskSpec
    #: Reads a file by its path in the task file.
    read: Reader
    #: The digests of those of its gold files that an earlier edition released.
    released_gold: Collection[str] = ()
    #: Opens a file that may be too large to `read`.
    opener: Opener | None = None

    def stream(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return self.opener(name) if self.opener else on_disk.stream(self.read(name))


class _Place(NamedTuple):
    """The folder of a task file."""

    read: Reader
    opener: Opener | None = None


def large_bundle_advice() -> str:
    return _(
        "A bundle with large attachments can be imported on the server, with “bakeoff task "
        "import”. Or take them out of it, and add them afterwards under Set-up."
    )


def from_path(path: Path) -> Bundle:
    """A task file, a folder or archive that holds one, or the 2005 release."""
    if path.is_dir():
        near = ("*", "*/*", "*/*/*")
        names = [each.relative_to(path).as_posix() for depth in near for each in path.glob(depth)]
        return _locate(names, lambda root: _folder(path / root))
    if path.suffix.lower() in _YAML:
        return _open(File.read(path), _folder(path.parent))
    if zips.is_zip(path):
        return _from_zip(path)
    if path.is_file() and path.stat().st_size > limits().sent:
        raise Invalid(_("Only a zip may be this large. Unpack it, and import its folder."))
    return from_archive(File.read(path))


def from_archive(archive: File) -> Bundle:
    return _from_members(unpack(archive))


@contextmanager
def from_upload(archive: AnyFile) -> Iterator[Bundle]:
    """Like `from_archive`, but the files are unpacked onto the disk, and last for the block."""
    with ExitStack() as stack:
        try:
            members = stack.enter_context(checks.unpacked(archive))
        except InputError as error:
            if str(error) not in (too_large_unpacked_message(), too_many_members_message()):
                raise
            raise InputError(f"{error} {large_bundle_advice()}") from None
        yield _from_members(members)


def _from_members(members: Sequence[AnyFile]) -> Bundle:
    named = {member.name: member for member in members}
    return _locate(
        named, lambda root: _Place(lambda name: replace(_find(named, root, name), name=name))
    )


def _from_zip(path: Path) -> Bundle:
    entries = zips.entries(path)

    def place(root: str) -> _Place:
        def opener(name: str) -> AbstractContextManager[IO[bytes]]:
            return zips.member(path, _find(entries, root, name))

        def read(name: str) -> File:
            if _find(entries, root, name).file_size > limits().unpacked:
                raise InputError(f"{name}: {too_large_unpacked_message()}")
            with opener(name) as stream:
                return File(name, stream.read(limits().unpacked))

        return _Place(read, opener)

    return _locate(entries, place)


def _find(named: Mapping[str, T], root: str, name: str) -> T:
    if member := named.get(posixpath.join(root, _inside(name))):
        return member
    raise _absent(name)


def _locate(names: Collection[str], place: Callable[[str], _Place]) -> Bundle:
    found = [name for name in names if posixpath.basename(name) in (spec.TASK_FILE, "task.yml")]
    depth = min((name.count("/") for name in found), default=0)
    top = [name for name in found if name.count("/") == depth]
    if len(top) > 1:
        message = _("There is more than one task file here: {names}. Import one at a time.")
        raise Invalid(message.format(names=", ".join(sorted(top))))
    if top:
        root, name = posixpath.split(top[0])
        return _open(place(root).read(name), place(root))
    if release := icwb2.recognise(names):
        return Bundle(release.task, place(release.root).read)
    raise Invalid(
        _("This holds no task.yaml, and is not the 2005 release. Zip the task file with its data.")
    )


def _open(task_file: AnyFile, place: _Place) -> Bundle:
    described, listed = _parse(_small(task_file)), b""
    with suppress(Invalid):  # Most bundles have none.
        listed = _small(place.read(spec.RELEASED_GOLD)).data
    released = frozenset(listed.decode("utf-8-sig", "replace").split())
    return Bundle(described, place.read, released, place.opener)


def _parse(file: File) -> spec.TaskSpec:
    return spec.parse(read_text(_small(single(file))))


def _small(file: AnyFile) -> File:
    if on_disk.size(file) > _TASK_FILE_BYTES:
        raise Invalid(_("The task file is over 1 MB. Put long text in pages of their own."))
    return on_disk.load(file)


def _folder(root: Path) -> _Place:
    def find(name: str) -> Path:
        path = (root / _inside(name)).resolve()
        if not path.is_relative_to(root.resolve()):
            raise _outside(name)
        if not path.is_file():
            raise _absent(name)
        return path

    return _Place(
        lambda name: File(name, File.read(find(name)).data), lambda name: find(name).open("rb")
    )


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
