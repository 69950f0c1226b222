"""What the steps of one translation share: the bundle's files, and the report."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, TypeVar

from django.utils.text import Truncator, slugify

from bakeoff.children import on_disk
from bakeoff.children.competitions.copies import Mark
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks
from bakeoff.domain.setup.bundles.places import Place, inside
from bakeoff.domain.writes import line
from bakeoff.errors import Invalid
from scoring import File, InputError
from scoring.language import gettext as _

T = TypeVar("T")

_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}", re.IGNORECASE)
#: Data often comes compressed, and is then much larger than it looks.
_SLACK = 5
_LISTED = 50


@dataclass
class Work:
    place: Place
    notes: list[str] = field(default_factory=list)
    #: Why the task must be looked at before it is published.
    holds: list[str] = field(default_factory=list)
    #: The files that the bundle does not hold as such, by paths that none of its own can have.
    made: dict[str, File] = field(default_factory=dict)
    #: The paths of the pages' images, by their digests.
    images: dict[str, str] = field(default_factory=dict)
    secret: set[Mark] = field(default_factory=set)

    def tell(self, note: str) -> None:
        self.notes.append(line(note))

    def hold(self, reason: str) -> None:
        self.holds.append(line(reason))

    def make(self, name: str, data: bytes) -> str:
        path = f"/{len(self.made)}/{name}"
        self.made[path] = File(name, data)
        return path

    def read(self, path: str) -> AnyFile:
        return self.made.get(path) or self.place.read(path)

    def find(self, name: str) -> str:
        """Its path. A bundle's sources often hold the folder that a script would zip."""
        path = inside(name)
        for each in (path, path.removesuffix(".zip"), f"{path}.zip"):
            if self.place.is_file(each) or next(self.place.within(each), None):
                if each != path:
                    message = _("“{name}” is not in the bundle, so “{other}” is used.")
                    self.tell(message.format(name=name, other=each))
                return each
        if _UUID.fullmatch(name):
            raise Invalid(on_their_server(name))
        raise Invalid(_("“{name}” is not in the bundle.").format(name=name))

    @contextmanager
    def optional(self, what: str) -> Iterator[None]:
        """A refusal in the block only leaves this out."""
        try:
            yield
        except (Invalid, InputError) as error:
            self.tell(_("Left out: {what}. {reason}").format(what=what, reason=error))


def in_child(call: Callable[..., T], file: AnyFile, *more: Any) -> T:
    return checks.run(partial(call, file, *more), _SLACK * on_disk.size(file))


def on_their_server(key: str) -> str:
    return _(
        "“{key}” is the key of something on Codabench's or CodaLab's server. Download it there, "
        "put it in the bundle, and give its path in place of the key."
    ).format(key=key)


def short(text: str, most: int = 100) -> str:
    return Truncator(line(text)).chars(most)


def quoted(names: Sequence[str]) -> str:
    return ", ".join(f"“{short(name)}”" for name in names[:_LISTED]) + ", …" * (
        len(names) > _LISTED
    )


def new_slug(name: str, otherwise: str, taken: set[str]) -> str:
    """One that is not taken, and now is."""
    base = slugify(name)[:45].strip("-_") or otherwise
    slugs = (f"{base}-{number}" if number > 1 else base for number in count(1))
    slug = next(each for each in slugs if each not in taken)
    taken.add(slug)
    return slug
