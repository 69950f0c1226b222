"""A program's gold: any files, kept as they were sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scoring.errors import InputError
from scoring.files import File
from scoring.files.file import shortened
from scoring.kind import Dataset, Warn
from scoring.language import gettext as _
from scoring.language import gettext_noop
from scoring.programs import trees
from scoring.programs.cutting import Items
from scoring.programs.outcome import Tree
from scoring.programs.settings import Settings
from scoring.scorer import naming

_LISTED = 10
_START = 200


@dataclass(frozen=True)
class Gold:
    tree: Tree
    settings: Settings

    @cached_property
    def items(self) -> Items | None:
        return Items(self.tree, self.settings) if self.settings.items else None


def clean(golds: Sequence[File], input: File | None, settings: Settings, warn: Warn) -> Dataset:
    if len(golds) > 1:
        tree = trees.tree_of(map(_under_own_name, golds))
    else:
        with naming(golds[0]):
            tree = trees.read_tree(golds[0])
    if is_blank(tree):
        raise InputError(_("The gold is empty. Check that it is the right file and was saved."))
    _remark(Gold(tree, settings), warn)
    options = settings.model_dump(mode="json")
    return Dataset(input.data if input else b"", trees.pack(tree), options=options)


def is_blank(tree: Tree) -> bool:
    return not any(data.removeprefix(b"\xef\xbb\xbf") for data in tree.values())


def listing(tree: Tree, count: int, *, with_text: bool) -> list[Mapping[str, str]]:
    """The first files, for a preview."""
    rows: list[Mapping[str, str]] = []
    for path, data in list(tree.items())[:count]:
        row = {gettext_noop("File"): path, gettext_noop("Bytes"): str(len(data))}
        is_text = b"\0" not in data
        lines = data.count(b"\n") + bool(data.rpartition(b"\n")[2])
        row[gettext_noop("Lines")] = str(lines) if is_text else "–"
        if with_text:
            first = data[: 4 * _START].decode("utf-8-sig", "replace").partition("\n")[0]
            start = shortened(" ".join(first.split()), _START)
            row[gettext_noop("First line")] = start if is_text else "–"
        rows.append(row)
    return rows


def _under_own_name(file: File) -> File:
    """A site numbers the files that it keeps together, as “1-name”."""
    number, dash, name = file.name.partition("-")
    is_numbered = file.choices.is_parallel and number.isdecimal() and dash and name
    return replace(file, name=name) if is_numbered else file


def _remark(gold: Gold, warn: Warn) -> None:
    if folder := trees.wrapper(gold.tree):
        message = _(
            "The gold's files are all in the folder “{folder}”, so the program finds them in "
            "$hidden/{folder}. If it looks in $hidden itself, send them without the folder."
        )
        warn(message.format(folder=folder))
    for path in gold.tree if len(gold.tree) == 1 else ():
        if path.lower().endswith((".gz", ".bz2", ".xz")):
            message = _("The program gets “{name}” still compressed. A zip would be unpacked.")
            warn(message.format(name=path))
    if gold.items and set((sizes := gold.items.sizes).values()) != {len(gold.items.ids)}:
        message = _(
            "The gold's files hold different items, and each is cut on its own: {sizes}. "
            "If one holds no items, list it under “whole”."
        )
        listed = [f"{path} ({size})" for path, size in sizes.items()]
        warn(message.format(sizes=", ".join(listed[:_LISTED] + ["…"] * (len(listed) > _LISTED))))
