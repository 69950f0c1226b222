"""A file held in memory, and how large one may be."""

import math
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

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
class File:
    """Bytes, with a name for messages. The name is never used as a path."""

    name: str
    data: bytes = field(repr=False)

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
