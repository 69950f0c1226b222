"""File names that every disk and web host takes, and that stay the same from copy to copy."""

import hashlib
import re

from django.utils.text import slugify

#: Three such names in a path still leave room under Windows' limit of 260 characters.
_LONGEST = 24
_PLAIN = re.compile(r"[a-z0-9]+([-_][a-z0-9]+)*")
_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def portable(name: str) -> str:
    """The name if it is short, plain and in lower case. Any other gets its digest after "--"."""
    if len(name) <= _LONGEST and _PLAIN.fullmatch(name) and not _DEVICES.fullmatch(name):
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()[:10]
    start = slugify(name)[: _LONGEST - len(digest) - 2] or "x"
    return f"{start}--{digest}"
