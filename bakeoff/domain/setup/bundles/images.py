"""The images of a bundle: those that its task file lists, and those beside its Markdown."""

import posixpath
from collections.abc import Iterator, Mapping

from bakeoff.domain.setup import images, prose
from bakeoff.domain.setup.bundles.sources import Bundle
from bakeoff.domain.setup.bundles.spec import TaskSpec
from bakeoff.errors import Invalid
from bakeoff.models import Image
from scoring import InputError
from scoring.language import gettext as _


def read(bundle: Bundle, bodies: Mapping[str, str], report: list[str]) -> list[Image]:
    """`bodies` are the pages, by their paths. Only an image that is listed can stop the import."""
    paths = bundle.task.images or []
    images.require_room(len(paths))
    listed = [images.checked(bundle.read(path)) for path in paths]
    names = {image.name for image in listed}
    found: dict[str, Image] = {}
    for folder, address in dict.fromkeys(_references(bundle.task, bodies)):
        path = prose.path_of(address)
        if prose.image_name(path) and not prose.meant(address, names):
            try:
                images.require_room(len(listed) + len(found) + 1)
                new = images.checked(bundle.read(posixpath.join(folder, path)), path)
                if found.setdefault(new.name, new).file.sha256 != new.file.sha256:
                    raise images.name_taken(new)
            except (Invalid, InputError) as error:
                what = _("the image “{name}”").format(name=path)
                report.append(_("Left out: {what}. {reason}").format(what=what, reason=error))
    return [*listed, *found.values()]


def _references(task: TaskSpec, bodies: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The address of each image, after the folder that it starts from."""
    own = [task.description, *(track.rules for track in task.tracks)]
    own += [text for corpus in task.corpora for text in (corpus.description, corpus.licence)]
    for path, text in [*(("", text) for text in own), *bodies.items()]:
        for address in prose.image_addresses(text or ""):
            yield posixpath.dirname(path.replace("\\", "/")), address
