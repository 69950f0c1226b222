"""Finds the images of a competition's page: in the bundle, or written into the page."""

import base64
import binascii
import posixpath
from collections.abc import Iterable
from urllib.parse import unquote

from bakeoff.children.competitions import pages
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import files
from bakeoff.domain.setup import images, prose
from bakeoff.domain.setup.bundles.codabench.work import Work, in_child, short
from bakeoff.errors import Invalid
from scoring import File
from scoring.language import gettext as _


def take(work: Work, folder: str, addresses: Iterable[str]) -> dict[str, str]:
    """By its address, the name of each that the task will have. The page lies in `folder`."""
    names = {}
    for address in addresses:
        with work.optional(_("the image “{name}”").format(name=short(unquote(address), 60))):
            names[address] = _kept(work, _read(work, folder, address))
    return names


def _read(work: Work, folder: str, address: str) -> AnyFile:
    if address.startswith("data:"):
        try:
            return File("image", base64.b64decode(unquote(address.partition(",")[2]).encode()))
        except binascii.Error:
            raise Invalid(_("The image is damaged or incomplete. Save it again.")) from None
    if not (path := prose.path_of(address)):
        raise Invalid(_("It is on another site. Download it, and upload it under Set-up."))
    beside = posixpath.join(folder, path)
    return work.read(beside if work.place.is_file(beside) else work.find(path))


def _kept(work: Work, file: AnyFile) -> str:
    digest = files.digest_of(file)
    if digest not in work.images:
        images.require_room(len(work.images) + 1)
        name = images.name_for(files.own_name(file), images.examined(file))
        in_child(pages.require_no_copy, file, work.secret)
        if name in map(posixpath.basename, work.images.values()):
            stem, suffix = posixpath.splitext(name)
            name = prose.image_name(f"{stem}-{digest[:8]}{suffix}")
        work.images[digest] = work.make(name, file.data)
    return posixpath.basename(work.images[digest])
