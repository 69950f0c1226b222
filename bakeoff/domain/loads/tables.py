"""The tables at the top of an archive, which say what its folders cannot."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePosixPath

from bakeoff import text
from bakeoff.children import loads, on_disk
from bakeoff.children.on_disk import AnyFile
from bakeoff.domain import checks, names
from bakeoff.errors import Invalid
from bakeoff.models import Question
from scoring import InputError
from scoring.files.records_fields import fold
from scoring.language import gettext as _
from scoring.language import joined

OF_TEAM = ("team", "affiliation", "status", "description")
OF_RUN = (
    *("file", "phase", "track", "corpus", "name", "system", "primary", "standing", "reason"),
    *("received", "resources", "field", "id_field"),
)
#: The downloads have these too, for people to read.
_UNREAD = {fold(each) for each in ("id", "run", "runs", "registered", "metric", "score", "sha256")}
_COLUMNS = {fold(each): each for each in (*OF_TEAM, *OF_RUN)} | {
    **dict.fromkeys(["teamname", "participant"], "team"),
    **dict.fromkeys(["institution", "organization", "organisation"], "affiliation"),
    **dict.fromkeys(["filename", "path", "folder"], "file"),
    "runname": "name",
}

#: A row's filled cells, by column.
Cells = dict[str, str]


def column_of(question: Question) -> str:
    return f"answer:{question.slug}"


def among(members: Sequence[AnyFile], archive: str) -> list[AnyFile]:
    """Those called `teams` or `runs`, in the folder that holds all else, or one sent alone."""
    top = posixpath.commonpath([posixpath.dirname(each.name) for each in members])
    found = [x for x in members if posixpath.dirname(x.name) == top and loads.is_table(x.name)]
    if [posixpath.basename(each.name) for each in members] == [archive]:
        return found
    return [each for each in found if PurePosixPath(each.name).stem.lower() in ("teams", "runs")]


@dataclass(frozen=True)
class Row:
    #: The table and the line, to start a message with.
    place: str
    cells: Cells


@dataclass
class Tables:
    """A row with a `file` is about that file or folder. One without is about its whole team."""

    questions: Sequence[Question]
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def read(self, table: AnyFile) -> None:
        """A table that cannot be read fails the load: without it, files would go astray."""
        columns = self._columns()
        try:
            found = checks.run(partial(loads.rows, table, set(columns)), on_disk.size(table))
            headings = [*dict.fromkeys(name for _place, cells in found for name in cells if name)]
            known = {name: columns[fold(name)] for name in headings if fold(name) in columns}
            if found and not {"team", "file"} & set(known.values()):
                raise loads.no_header()
            _require_distinct(known)
        except InputError as error:
            raise Invalid(joined(": ", [table.name, error])) from None
        if unread := [x for x in headings if x not in known and fold(x) not in _UNREAD]:
            message = _("{table}: these columns are not used: {columns}.")
            self.notes.append(message.format(table=table.name, columns=", ".join(unread)))
        for place, cells in found:
            typed = {known[x]: text.revived(cells[x]).strip() for x in cells if x in known}
            if filled := {column: cell for column, cell in typed.items() if cell}:
                self.rows.append(Row(joined(", ", [table.name, place]), filled))

    def _columns(self) -> dict[str, str]:
        """A question's column may also be headed by its short name or its words."""
        own = {fold(column_of(each)): column_of(each) for each in self.questions}
        short = {fold(name): column_of(x) for x in self.questions for name in (x.label, x.slug)}
        return short | _COLUMNS | own

    def by_team(self) -> Mapping[str, list[Row]]:
        """The rows that name no file, by the `names.key` of their team."""
        found = defaultdict(list)
        for row in self.rows:
            if "team" in row.cells and "file" not in row.cells:
                found[names.key(row.cells["team"])].append(row)
        return found

    def by_path(self, paths: Sequence[str]) -> tuple[dict[str, list[Row]], list[str]]:
        """Each file's rows, its own after its folders', and the faults of rows that fit none."""
        files, folders = defaultdict(list), defaultdict(list)
        for path in paths:
            for end in _ends(path):
                files[end].append(path)
            for end in _folders(path):
                folders[end].append(path)
        found, faults = defaultdict(list), []
        for row in sorted(self.rows, key=lambda row: _named(row) in files):
            name = _named(row)
            own = files.get(f"{row.cells.get('team')}/{name}") or files.get(name, [])
            own = [name] if name in own else own
            if fault := _misfit(row, own, is_folder=name in folders):
                faults.append(joined(": ", [row.place, fault]))
            elif name:
                for path in own or folders[name]:
                    found[path].append(row)
        return found, faults


def _require_distinct(known: Mapping[str, str]) -> None:
    first: dict[str, str] = {}
    for heading, column in known.items():
        if first.setdefault(column, heading) != heading:
            message = _("The columns “{first}” and “{second}” mean the same. Keep one.")
            raise InputError(message.format(first=first[column], second=heading))


def _misfit(row: Row, fitting: Sequence[str], *, is_folder: bool) -> str:
    name = _named(row)
    if not name:
        return "" if "team" in row.cells else _("Fill in its “team” or its “file”.")
    if fitting[1:]:
        return _("Several files are called “{name}”. Give the whole path.").format(name=name)
    if not (fitting or is_folder):
        return _("There is no file or folder “{name}” in the archive.").format(name=name)
    return ""


def _named(row: Row) -> str:
    return row.cells.get("file", "").replace("\\", "/").removeprefix("./").strip("/")


def _ends(path: str) -> Iterator[str]:
    """Its name, with more and more of its folders."""
    parts = path.split("/")
    return ("/".join(parts[at:]) for at in range(len(parts)))


def _folders(path: str) -> set[str]:
    parts = path.split("/")
    return {end for at in range(1, len(parts)) for end in _ends("/".join(parts[:at]))}
