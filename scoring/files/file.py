"""A file held in memory, and how large one may be."""

import math
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any

from scoring.errors import InputError
from scoring.language import gettext as _

MIB = 1 << 20


@dataclass(frozen=True)
class Limits:
    """The most bytes that may be sent and unpacked, and the most files in an archive."""

    sent: int = 64 * MIB
    unpacked: int = 256 * MIB
    members: int = 200


def limits() -> Limits:
    """The limits that the environment sets now."""
    return Limits(
        sent=_setting("BAKEOFF_MAX_UPLOAD_MB", MIB, Limits.sent),
        unpacked=_setting("BAKEOFF_MAX_UNPACKED_MB", MIB, Limits.unpacked),
        members=_setting("BAKEOFF_MAX_MEMBERS", 1, Limits.members),
    )


def _setting(name: str, unit: int, default: int) -> int:
    typed = os.environ.get(name, "").strip()
    if not typed:
        return default
    try:
        value = float(typed) * unit
    except ValueError:
        value = math.nan
    if not 1 <= value < math.inf:
        message = _("The setting {name} must be a positive number, not “{value}”.")
        raise InputError(message.format(name=name, value=typed))
    return int(value)


def too_large_message() -> str:
    """The refusal for a file over the limit on what is sent."""
    return _(
        "The file is larger than the limit of {limit:g} MiB. "
        "Check that it is the right file, or compress it with gzip or zip."
    ).format(limit=round(limits().sent / MIB, 3))


def too_large_unpacked_message() -> str:
    return _(
        "Unpacked, the file is larger than the limit of {limit:g} MiB. "
        "Check that it holds only what is asked for."
    ).format(limit=round(limits().unpacked / MIB, 3))


def read_up_to(stream: IO[bytes], most: int) -> bytes | None:
    """All of a stream, or None as soon as it proves longer than `most` bytes."""
    blocks = []
    while block := stream.read(min(MIB, most + 1)):
        most -= len(block)
        if most < 0:
            return None
        blocks.append(block)
    return b"".join(blocks)


@dataclass(frozen=True)
class Choices:
    """What is settled about how a file is to be read. What is blank, its reader works out."""

    #: The fields of its records that hold the text and the id.
    text: str = ""
    id: str = ""
    #: The field that holds the text if the file has one of this name.
    usual: str = ""
    #: Python's name for it.
    encoding: str = ""
    #: It is an archive of gold files, each of which gives one more answer for every item.
    is_parallel: bool = False
    #: A site has accepted it, or a kind wrote it, so a doubt is no reason to refuse it.
    is_accepted: bool = False


@dataclass(frozen=True)
class File:
    """Bytes, with a name for messages. The name is never used as a path."""

    name: str
    data: bytes = field(repr=False)
    choices: Choices = field(default=Choices(), kw_only=True, repr=False, compare=False)
    #: Readers note here the "encoding", "text" and "id" that they went by.
    found: dict[str, str] = field(default_factory=dict, kw_only=True, repr=False, compare=False)

    def choosing(self, **choices: Any) -> "File":
        """The same file, with those of these choices that it leaves open."""
        added = {key: value for key, value in choices.items() if not getattr(self.choices, key)}
        return replace(self, choices=replace(self.choices, **added))

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "File":
        """Read a file or a pipe. Raises `InputError` if it is unreadable or too large."""
        path, most = Path(path), limits().sent
        try:
            if path.is_dir():
                raise IsADirectoryError
            with path.open("rb") as stream:
                data = None if path.stat().st_size > most else read_up_to(stream, most)
        except FileNotFoundError:
            message = _("There is no file “{path}”. Check its name and folder.")
            raise InputError(message.format(path=path)) from None
        except IsADirectoryError:
            message = _("“{path}” is a folder. Name a file inside it.")
            raise InputError(message.format(path=path)) from None
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or error
            message = _("“{path}” cannot be read: {reason}.")
            raise InputError(message.format(path=path, reason=reason)) from None
        name = printable(os.fsencode(path.name).decode(errors="replace"))
        if data is None:
            raise InputError(f"{name}: {too_large_message()}")
        return cls(name, data)


def printable(text: str) -> str:
    """Text that is safe to show in a terminal and to store: control characters are replaced."""
    return "".join(each if each.isprintable() or each == "\u3000" else "\ufffd" for each in text)


def shortened(text: str, width: int = 40) -> str:
    """The start of a text, fit to be quoted in a message."""
    return printable(text[:width]) + "…" * (len(text) > width)
