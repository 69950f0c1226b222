"""What a child finds out about an organizer's files as they were given."""

import hashlib
import json
import tarfile
import zipfile
from contextlib import suppress
from io import BytesIO

from scoring import File, InputError
from scoring.files import read_lines, unpack

Record = tuple[tuple[str, object], ...]


def member_digests(file: File) -> list[str]:
    """Those of an archive's files, or of the file itself."""
    with suppress(InputError):
        return [hashlib.sha256(member.data).hexdigest() for member in unpack(file)]
    return []


def holds_only(given: File, clean: bytes) -> bool:
    """Whether the file is certain to tell nothing that the clean input does not.

    White space inside a line of plain text counts: it can be a segmentation's gold.
    """
    if given.data == clean:
        return True
    try:
        (inner,) = unpack(given)
        if _entries(given) > 1 or _entries(inner) or unpack(inner) != [inner]:
            return False
        lines = read_lines(File(inner.name, inner.data, choices=given.choices))
        ours, theirs = _filled(lines), _filled(clean.decode().split("\n"))
        return ours == theirs or _says_less(ours, theirs)
    except (InputError, ValueError, RecursionError, tarfile.TarError, zipfile.BadZipFile):
        return False


def _entries(file: File) -> int:
    """Unpacking passes over some, such as a notebook's checkpoint or a workbook's other sheets."""
    if zipfile.is_zipfile(BytesIO(file.data)):
        with zipfile.ZipFile(BytesIO(file.data)) as zipped:
            return sum(entry.file_size > 0 for entry in zipped.infolist())
    if tarfile.is_tarfile(BytesIO(file.data)):
        with tarfile.open(fileobj=BytesIO(file.data)) as tarred:
            return sum(entry.size > 0 for entry in tarred)
    return 0


def _filled(lines: list[str]) -> list[str]:
    return [text for line in lines if (text := line.strip())]


def _says_less(ours: list[str], theirs: list[str]) -> bool:
    """Whether the clean lines are records, and each of our fields repeats one of theirs."""
    clean = _columns([_record(line) for line in theirs])
    given = _columns([_record(line) or (("", line),) for line in ours])
    return bool(given) and all(column in clean for column in given)


def _record(line: str) -> Record:
    """As pairs, since a dictionary would hide the first of two fields with one name."""
    with suppress(ValueError):
        if line.startswith("{"):
            return json.loads(line, object_pairs_hook=tuple)
    return ()


def _columns(records: list[Record]) -> list[list[str]]:
    """Each field's values. There are none unless all records have the same fields."""
    if len({tuple(name for name, _value in record) for record in records}) != 1:
        return []
    return [
        [" ".join(str(value).split()) for _name, value in column]
        for column in zip(*records, strict=True)
    ]
