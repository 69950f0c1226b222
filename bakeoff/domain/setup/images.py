"""The images that a task's Markdown shows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from urllib.parse import unquote

from django.utils.text import Truncator

from bakeoff.access import Viewer
from bakeoff.children import on_disk, pictures
from bakeoff.children.on_disk import AnyFile
from bakeoff.children.pictures import Picture
from bakeoff.domain import checks, files, writes
from bakeoff.domain.setup import prose
from bakeoff.domain.writes import fresh, organizing, record
from bakeoff.errors import Invalid
from bakeoff.models import Event, Image, Task
from scoring import InputError
from scoring.files.file import MIB
from scoring.language import gettext as _
from scoring.scorer import naming

MOST_IMAGES = 100
MOST_MIB = 5


def examined(file: AnyFile) -> Picture:
    """What it is, if it is an image within the limits."""
    with naming(file.name):
        if on_disk.size(file) > MOST_MIB * MIB:
            message = _("It is larger than the limit of {limit} MiB for an image. Scale it down.")
            raise InputError(message.format(limit=MOST_MIB))
        return checks.run(partial(pictures.examine, file), on_disk.size(file))


def name_for(path: str, picture: Picture) -> str:
    suffix = picture.media_type.removeprefix("image/")
    return prose.image_name(path) or prose.image_name(f"{path}.{suffix}")


def checked(file: AnyFile, path: str = "") -> Image:
    """An unsaved image, with its bytes stored. It is named after the `path` or the file."""
    picture = examined(file)
    name = name_for(path or files.own_name(file), picture)
    return Image(name=name, file=files.store(file), **vars(picture))


def upload(viewer: Viewer, sent: Sequence[AnyFile]) -> None:
    """All of them, or none."""
    viewer.require_organizer()
    require_room(len(sent))
    add(viewer, [checked(file) for file in sent])


def add(viewer: Viewer, new: Sequence[Image]) -> None:
    """Images from `checked`. One that the task has already, byte for byte, changes nothing."""
    with organizing(viewer):
        digests = dict(viewer.task.images.values_list("name", "file__sha256"))
        for image in new:
            if image.name not in digests:
                digests[image.name] = image.file.sha256
                require_room(len(digests))
                writes.save(image, task=viewer.task, file=files.saved(image.file))
                record(viewer, Event.Action.CREATED, image, str(image.file))
            elif digests[image.name] != image.file.sha256:
                raise name_taken(image)


def replace(viewer: Viewer, image: Image, *, file: AnyFile) -> None:
    """Its name stays, so every page that shows it shows the new one."""
    viewer.require_organizer()
    new = checked(file)
    with organizing(viewer):
        old = fresh(image).file
        if old.sha256 != new.file.sha256:
            facts = {name: getattr(new, name) for name in ("media_type", "width", "height")}
            writes.save(image, file=files.saved(new.file), **facts)
            record(viewer, Event.Action.EDITED, image, f"{old} → {new.file}")
            old.delete()  # So that backups leave it out.


def delete(viewer: Viewer, image: Image) -> None:
    with organizing(viewer):
        file = fresh(image).file
        record(viewer, Event.Action.DELETED, image, str(file))
        image.delete()
        file.delete()


def uses(task: Task) -> dict[str, list[str]]:
    """By an image's name, the titles of the texts that show it."""
    found: dict[str, list[str]] = defaultdict(list)
    for title, _address, name in _shown(task):
        if name and title not in found[name]:
            found[name].append(title)
    return dict(found)


def warnings(task: Task) -> Iterator[str]:
    """Of images that a text calls for in vain."""
    for title, address, name in _shown(task):
        if name is None and not address.startswith("/"):
            yield _(
                "“{title}” shows the image “{name}”, which is not among this task's. Upload it "
                "under Set-up, and refer to it by its name."
            ).format(title=title, name=Truncator(unquote(address)).chars(100))


def _shown(task: Task) -> Iterator[tuple[str, str, str | None]]:
    names = set(task.images.values_list("name", flat=True))
    for title, text in prose.of_task(task):
        for written in prose.image_addresses(text):
            address = prose.shortened(written, task)
            yield title, address, prose.meant(address, names)


def require_room(count: int) -> None:
    if count > MOST_IMAGES:
        message = _("A task can have {count} images. Delete some that no page shows.")
        raise Invalid(message.format(count=MOST_IMAGES))


def name_taken(image: Image) -> Invalid:
    message = _("There is already another image called “{name}”. Replace it, or rename your file.")
    return Invalid(message.format(name=image))
