"""The packages that a program may ask for: names and versions, never an address or an option."""

import re

from packaging.requirements import InvalidRequirement, Requirement

from scoring.errors import InputError
from scoring.files.file import shortened
from scoring.language import gettext as _

_LONGEST = 300
#: An installer takes such a name for a file's.
_FILE_NAME = re.compile(r"\.(?:whl|zip|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma|zst)$", re.IGNORECASE)
_COMMENT = re.compile(r"(?:^|\s)#.*")


def read_requirements(text: str) -> tuple[str, ...]:
    """Those of a requirements.txt, in its order."""
    found = []
    for number, line in enumerate(text.split("\n"), 1):
        if asked := _COMMENT.sub("", line).strip():
            try:
                found.append(checked(asked))
            except InputError as error:
                raise InputError(f"{_('Line {line}').format(line=number)}: {error}") from None
    return tuple(dict.fromkeys(found))


def checked(asked: str) -> str:
    """The requirement in its usual spelling."""
    try:
        found = Requirement(asked) if len(asked) <= _LONGEST else None
    except (InvalidRequirement, RecursionError):
        found = None
    if not found or found.url or _FILE_NAME.search(found.name) or not str(found).isprintable():
        message = _(
            "“{text}” is not a package's name and version, such as “numpy==1.26.4”. "
            "Addresses, files, hashes and an installer's options cannot be used."
        )
        raise InputError(message.format(text=shortened(asked, 80)))
    return str(found)
