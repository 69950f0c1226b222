"""What a child does with an archive of many teams' runs: unpacks it, and reads its tables."""

from collections.abc import Collection
from pathlib import Path

from bakeoff.children import on_disk
from bakeoff.children.competitions import archives
from bakeoff.children.on_disk import AnyFile, FileOnDisk
from scoring import InputError
from scoring.files import read_text, single
from scoring.files.records import read_records
from scoring.language import gettext as _


def members(archive: AnyFile, folder: Path) -> list[FileOnDisk]:
    found = archives.unpacked(archive)
    if [each.name for each in found] == [archive.name] and not is_table(archive.name):
        raise InputError(_("This is not an archive. Send a zip or a tar with a folder per team."))
    return [on_disk.write(each, folder) for each in found]


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv", ".xlsx"))


def rows(table: AnyFile, known: Collection[str]) -> list[tuple[str, dict[str, str]]]:
    """Each row's place, and its cells by heading. The `known` headings tell the header."""
    file = single(on_disk.load(table))
    records = read_records(read_text(file), file.name, known)
    if not all(isinstance(each, dict) for each in records.items):
        raise no_header()
    if len(records.items) > archives.most_files():
        message = _("The table has more rows than the limit of {limit}.")
        raise InputError(message.format(limit=archives.most_files()))
    return [
        (records.place(at), {name: str(cell) for name, cell in row.items()})
        for at, row in enumerate(records.items)
    ]


def no_header() -> InputError:
    return InputError(_("The table needs a header row with the column “team” or “file”."))
