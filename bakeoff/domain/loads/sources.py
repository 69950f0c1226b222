"""Gives the files of an archive or a folder of runs. They last as long as the block."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

from bakeoff.children import loads, on_disk
from bakeoff.children.competitions.archives import most_files
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from bakeoff.domain import checks
from bakeoff.domain.setup.bundles import places, zips
from bakeoff.errors import Invalid
from scoring import File
from scoring.files.file import printable
from scoring.language import gettext as _


@contextmanager
def from_upload(archive: AnyFile) -> Iterator[list[FileOnDisk]]:
    with checks.scratch() as folder:
        yield checks.run(partial(loads.members, archive, folder), on_disk.size(archive))


@contextmanager
def from_path(path: Path) -> Iterator[list[FileOnDisk]]:
    """A folder or a zip on the server's own disk may be of any size."""
    if path.is_dir():
        top = path.resolve()
        found = list(islice(places.Folder(top.parent).within(top.name), most_files() + 1))
        require_few(found)
        yield [FileOnDisk(printable(name), top / name) for name, _size in found]
    elif zips.is_zip(path) and not loads.is_table(path.name):
        place = places.Zip(path, places.under(zips.entries(path), ""))
        require_few(list(place.entries))
        with checks.scratch() as folder:
            yield [on_disk.write(on_disk.load(place.read(x)), folder) for x in place.entries]
    else:
        with from_upload(File.read(path)) as members:
            yield members


def require_few(members: Sequence[object]) -> None:
    if len(members) > most_files():
        message = _("There are more files than the limit of {limit}. Load them in several parts.")
        raise Invalid(message.format(limit=most_files()))
