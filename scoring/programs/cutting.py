"""Cuts gold and runs into items, so that a program can score any part of a test set.

Files that have the same ids, or with no ids the same length, hold the same items. Others, such as
one file for each language, add items of their own. Rows that share an id are one item.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import PurePosixPath

import numpy as np

from scoring.errors import InputError
from scoring.files.file import printable
from scoring.files.pairing import as_number
from scoring.files.records_fields import IDS, quoted
from scoring.kind import Array
from scoring.language import gettext as _
from scoring.programs.layouts import Layout, lay_out
from scoring.programs.outcome import Tree
from scoring.programs.settings import Settings
from scoring.scorer import naming


@dataclass(frozen=True, eq=False)
class _Cut:
    layout: Layout
    #: The item that each of its pieces belongs to.
    items: Array


@dataclass(frozen=True, eq=False)
class _Files:
    tree: Tree
    cuts: Mapping[str, _Cut]

    def part(self, rows: Array) -> Tree:
        return dict(self.tree) | {
            path: cut.layout.only(np.flatnonzero(np.isin(cut.items, rows)).tolist())
            for path, cut in self.cuts.items()
        }


@dataclass(frozen=True, eq=False)
class Paired:
    """A run whose items are known to be the gold's."""

    _gold: _Files
    _run: _Files

    def part(self, rows: Iterable[int]) -> tuple[Tree, Tree]:
        """The gold and the run with these items alone. Each file keeps its own order."""
        chosen = np.fromiter(rows, np.int64)
        return self._gold.part(chosen), self._run.part(chosen)


class Items:
    """The items of a test set. Refusals may quote the gold."""

    def __init__(self, gold: Tree, settings: Settings) -> None:
        self._settings = settings
        #: Each item's number by its id, and the names of the fields that hold ids.
        self._numbers: dict[str, int] = {}
        self._fields: list[str] = []
        self._cuts: dict[str, _Cut] = {}
        layouts = self._lay_out(gold)
        keys = {path: self._key(layout) for path, layout in layouts.items()}
        lengths = {len(layout.spans) for layout in layouts.values()}

        def turn(path: str) -> tuple[bool, bool]:
            """A file with no ids, or whose last answers are blank, may have to follow another."""
            own, spare = len(layouts[path].spans), len(layouts[path].spare)
            return not keys[path], any(own < length <= own + spare for length in lengths)

        for path in sorted(layouts, key=turn):
            self._cuts[path] = self._add(path, layouts[path], keys[path])
        self._gold = _Files(gold, self._cuts)
        self.ids: Sequence[str] = list(self._numbers)
        if len(self.ids) < 2:
            message = _("With “items: {items}”, the gold has fewer than two items. Choose another.")
            raise InputError(message.format(items=settings.items))

    @property
    def sizes(self) -> dict[str, int]:
        """How many of the items each gold file that is cut holds."""
        return {path: len(np.unique(cut.items)) for path, cut in sorted(self._cuts.items())}

    def pair(self, run: Tree) -> Paired:
        cuts = {}
        for path, layout in self._lay_out(run).items():
            with naming(path):
                cuts[path] = self._by_id(layout) or self._by_position(path, layout)
        return Paired(self._gold, _Files(run, cuts))

    def _lay_out(self, tree: Tree) -> dict[str, Layout]:
        if not (items := self._settings.items):
            raise InputError(_("The program's settings do not say what an item is."))
        layouts = {}
        for path in sorted(tree):
            if not any(_is_named(path, name) for name in self._settings.whole):
                try:
                    layouts[path] = lay_out(path, tree[path], items)
                except InputError as error:
                    message = _("“{name}” cannot be cut with “items: {items}”. {reason}")
                    reason = str(error) + " " + _("If it holds no items, list it under “whole”.")
                    raise InputError(
                        message.format(name=path, items=items, reason=reason)
                    ) from None
        if not layouts:
            raise InputError(_("Every file is listed under “whole”, so there is nothing to cut."))
        return layouts

    @staticmethod
    def _key(layout: Layout) -> str:
        """A name such as “label_id” is taken for the id only if no value comes twice."""
        sure = (name for name in IDS if len(set(layout.keys.get(name, ()))) > 1)
        unique = (name for name, ids in layout.keys.items() if len(set(ids)) == len(ids))
        return next(sure, "") or next(unique, "")

    def _add(self, path: str, layout: Layout, key: str) -> _Cut:
        if key:
            self._fields.append(key)
            ids: Iterable[str] = map(printable, layout.keys[key])
        elif len(alike := self._as_long(path, layout)) == 1:
            return alike[0]
        else:
            start = f"{path}:" if self._numbers else ""
            ids = (f"{start}{at + 1}" for at in range(len(layout.spans)))
        numbers = [self._numbers.setdefault(each, len(self._numbers)) for each in ids]
        return _Cut(layout, np.array(numbers, np.int64))

    def _by_id(self, layout: Layout) -> _Cut | None:
        key = next((name for name in (*self._fields, *IDS) if name in layout.keys), "")
        if not self._fields or not key:
            return None
        ids = list(map(printable, layout.keys[key]))
        numbers = [self._numbers.get(x, self._loosely.get(as_number(x))) for x in ids]
        if unknown := [each for each, at in zip(ids, numbers, strict=True) if at is None]:
            message = _("It has ids that are not in the gold ({count}): {ids}.")
            raise InputError(message.format(count=len(unknown), ids=quoted(unknown)))
        return _Cut(layout, np.array(numbers, np.int64))

    @cached_property
    def _loosely(self) -> dict[str, int]:
        return {as_number(each): at for each, at in self._numbers.items()}

    def _by_position(self, path: str, layout: Layout) -> _Cut:
        alike = self._as_long(path, layout)
        if len(alike) == 1:
            return alike[0]
        if alike:
            raise InputError(_("It has no ids, and is as long as several of the gold's files."))
        message = _(
            "Items in this file: {found}. In the gold: {counts}. "
            "If it holds no items, list it under “whole”."
        )
        counts = sorted({len(cut.items) for cut in self._cuts.values()})
        raise InputError(
            message.format(found=len(layout.spans), counts=", ".join(map(str, counts)))
        )

    def _as_long(self, path: str, layout: Layout) -> list[_Cut]:
        """The ways to cut it in step with a gold file. One of its own name settles the matter."""
        found: dict[bytes, _Cut] = {}
        for name, cut in self._cuts.items():
            if fitted := layout.stretched(len(cut.items)):
                if f"/{path}".endswith(f"/{name}"):
                    return [_Cut(fitted, cut.items)]
                found[cut.items.tobytes()] = _Cut(fitted, cut.items)
        return list(found.values())


def _is_named(path: str, name: str) -> bool:
    """The name may have wildcards, and leave out folders before it, or name a folder."""
    parts, name = PurePosixPath(path).parts, name.strip("/")
    ends = ("/".join(parts[at:]) for at in range(len(parts)))
    return any(x == name or fnmatchcase(x, name) or x.startswith(f"{name}/") for x in ends)
