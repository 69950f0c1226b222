"""Lines up an organizer's files: the sources, and any number of files of references."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring.files import File, roles
from scoring.files.entries import Entries
from scoring.files.pairing import Misfit, filled_length, pair
from scoring.files.records_fields import quoted
from scoring.kind import Warn
from scoring.language import gettext as _
from scoring.scorer import about, naming

Reader = Callable[[File, roles.Role, Warn], Entries]


@dataclass(frozen=True)
class Column:
    """One file's texts, for each item."""

    file: File
    entries: Entries
    places: Sequence[int]
    texts: list[list[str]]

    def place(self, item: int) -> str:
        return self.entries.records.place(self.places[item])


class Parallel:
    """The files, read. Items take their ids from the first that has any, or else are numbered."""

    def __init__(
        self, golds: Sequence[File], input: File | None, read: Reader, misfit: Misfit, warn: Warn
    ) -> None:
        def opened(file: File, role: roles.Role) -> tuple[File, Entries]:
            with naming(file):
                return file, read(file, role, about(file, warn))

        self._misfit = misfit
        self._inputs = [] if input is None else [opened(input, roles.INPUT)]
        self._golds = [opened(gold, roles.GOLD) for gold in golds]
        ids = next((each.ids for _file, each in self._inputs + self._golds if each.ids), None)
        count = max(filled_length(each) for _file, each in self._golds)
        self.ids = ids or numbers(count)

    def references(self, tidy: Callable[[str], str]) -> list[Column]:
        return [self._column(*gold, tidy) for gold in self._golds]

    def sources(self, tidy: Callable[[str], str]) -> Column | None:
        return self._column(*self._inputs[0], tidy) if self._inputs else None

    def _column(self, file: File, entries: Entries, tidy: Callable[[str], str]) -> Column:
        with naming(file):
            places = pair(entries, self.ids, self._misfit)
        return Column(file, entries, places, [list(map(tidy, entries.texts[at])) for at in places])


def numbers(count: int) -> list[str]:
    """The ids of items that were given none."""
    return [str(number + 1) for number in range(count)]


def warn_of_empty_sources(
    column: Column, sources: Sequence[str], ids: Sequence[str], warn: Warn
) -> None:
    if empty := [id for id, text in zip(ids, sources, strict=True) if not text]:
        message = _("{place} has an empty source. Ids of empty sources ({count}): {ids}.")
        place = column.place(sources.index(""))
        about(column.file, warn)(message.format(place=place, count=len(empty), ids=quoted(empty)))


def are_copies(sources: Sequence[str], references: Sequence[Sequence[str]]) -> bool:
    """Whether publishing the sources would give most of the gold away."""
    copies = sum(each in texts for each, texts in zip(sources, references, strict=True))
    return 2 * copies > len(sources)
