"""What the readers of records share: the names of fields, and a limit."""

import re
from collections.abc import Sequence

from scoring.errors import InputError
from scoring.files.file import shortened
from scoring.language import gettext as _

#: A record costs a hundred times the few bytes that it can be written in.
MAX_RECORDS = 500_000

_FILLER = re.compile(r"[\s_.-]+")
#: Folded names of an id, the surest first.
IDS = ("id", "ids", "docid", "documentid", "articleid", "paperid", "exampleid", "guid", "uid")


def check_count(count: int) -> None:
    if count > MAX_RECORDS:
        message = _("The file has over {limit} lines or records. Check that it is the right one.")
        raise InputError(message.format(limit=MAX_RECORDS))


def fold(name: str) -> str:
    """A name without its case and its separators: `Doc_ID` is `docid`."""
    return _FILLER.sub("", name).casefold()


def is_id(name: str) -> bool:
    return fold(name) in IDS


def quoted(names: Sequence[str], most: int = 5) -> str:
    """The first few names or ids, short and printable enough for a message."""
    listed = ", ".join(f"“{shortened(name)}”" for name in names[:most])
    return listed + ", …" * (len(names) > most) or "–"
