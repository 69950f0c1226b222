"""Finds a task's files in a folder or an archive."""

import posixpath
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

from django.utils.translation import gettext as _

from bakeoff.children import on_disk
from bakeoff.children.competitions import archives
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain import checks
from bakeoff.domain.setup.bundles import icwb2, places, spec, zips
from bakeoff.domain.setup.bundles.codabench import translation
from bakeoff.domain.setup.bundles.places import Place
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.files import limits, read_text, single, unpack
from scoring.files.archives import too_many_members_message
from scoring.files.file import too_large_unpacked_message

_YAML = (".yaml", ".yml")
_OWN_NAMES = (spec.TASK_FILE, "task.yml")
_TASK_FILE_BYTES = 1 << 20

Reader = Callable[[str], AnyFile]
Opener = Callable[[str], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True)
class Bundle:
    task: spec.TaskSpec
    #: Reads a file by its path in the task file. A folder comes as a zip of its files.
    read: Reader
    #: The digests of those of its gold files that an earlier edition released.
    released_gold: Collection[str] = ()
    #: Opens a file that may be too large to `read`.
    opener: Opener | None = None
    #: What was changed or left out, if the task was translated from another format.
    notes: Sequence[str] = ()
    #: By the slugs of a phase and a corpus, the paths of runs to try its program on.
    samples: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)

    def stream(self, name: str) -> AbstractContextManager[IO[bytes]]:
        return self.opener(name) if self.opener else on_disk.stream(self.read(name))


def large_bundle_advice() -> str:
    return _(
        "A bundle with large attachments can be imported on the server, with “bakeoff task "
        "import”. Or take them out of it, and add them afterwards under Set-up."
    )


def from_path(path: Path) -> Bundle:
    """A task file or competition.yaml, a folder or archive that holds one, or the 2005 release."""
    if path.is_dir():
        near = ("*", "*/*", "*/*/*")
        names = [each.relative_to(path).as_posix() for depth in near for each in path.glob(depth)]
        return _locate(names, lambda root: places.Folder(path / root))
    if path.suffix.lower() in _YAML:
        return _open(File.read(path), places.Folder(path.parent))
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
            is_many = str(error) == too_many_members_message()
            if not (is_many and (members := _competition(archive, stack))):
                raise InputError(f"{error} {large_bundle_advice()}") from None
        yield _from_members(members)


def _competition(archive: AnyFile, stack: ExitStack) -> list[FileOnDisk]:
    """Its files if it is a competition's bundle, which may have more than other archives."""
    call = partial(archives.members, archive, stack.enter_context(checks.scratch()))
    try:
        return checks.run(call, on_disk.size(archive))
    except InputError as error:
        raise InputError(f"{error} {large_bundle_advice()}") from None


def _from_members(members: Sequence[AnyFile]) -> Bundle:
    named = {member.name: member for member in members}
    return _locate(named, lambda root: places.Members(places.under(named, root)))


def _from_zip(path: Path) -> Bundle:
    entries = zips.entries(path)
    return _locate(entries, lambda root: places.Zip(path, places.under(entries, root)))


def _locate(names: Collection[str], place: Callable[[str], Place]) -> Bundle:
    found = [name for name in names if posixpath.basename(name) in _OWN_NAMES + archives.NAMES]
    depth = min((name.count("/") for name in found), default=0)
    top = [name for name in found if name.count("/") == depth]
    top = [name for name in top if posixpath.basename(name) in _OWN_NAMES] or top
    if len(top) > 1:
        message = _("There is more than one task file here: {names}. Import one at a time.")
        raise Invalid(message.format(names=", ".join(sorted(top))))
    if top:
        root, name = posixpath.split(top[0])
        return _open(place(root).read(name), place(root))
    if release := icwb2.recognise(names):
        return Bundle(release.task, place(release.root).read)
    raise Invalid(
        _(
            "This holds no task.yaml or competition.yaml, and is not the 2005 release. "
            "Zip the task file with its data."
        )
    )


def _open(task_file: AnyFile, place: Place) -> Bundle:
    source = read_text(_small(single(_small(task_file))))
    if task_file.name in archives.NAMES:
        made = translation.translate(source, place)
        return Bundle(made.task, made.read, notes=made.notes, samples=made.samples)
    described, listed = spec.parse(source), b""
    with suppress(Invalid):  # Most bundles have none.
        listed = _small(place.read(spec.RELEASED_GOLD)).data
    released = frozenset(listed.decode("utf-8-sig", "replace").split())
    return Bundle(described, place.read, released, place.open)


def _small(file: AnyFile) -> File:
    if on_disk.size(file) > _TASK_FILE_BYTES:
        raise Invalid(_("The task file is over 1 MB. Put long text in pages of their own."))
    return on_disk.load(file)
