"""Changes to a test set's imported columns. Each makes a new edition, so each can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager

from bakeoff.access import Viewer, find, require_unfrozen
from bakeoff.domain.leaderboards import upkeep
from bakeoff.domain.writes import fresh, organizing, record, text
from bakeoff.errors import Invalid, NotFound
from bakeoff.models import Edition, Event, TestSet
from bakeoff.models.imported import NO_IMPORTS, Imports
from scoring.language import gettext as _


def current(test_set: TestSet) -> Imports:
    return Imports.model_validate(test_set.imported)


def number(test_set: TestSet) -> int:
    """That of its latest edition, or 0 before the first."""
    return test_set.editions.count()


def rank_by(viewer: Viewer, test_set: TestSet, column: str) -> None:
    """Rank the test set's boards by this column or, with none, by the scorer's metric again."""
    with changing(viewer, test_set):
        imports = ranked_by(test_set, current(test_set), column)
        note = _("Ranked by “{name}”") if column else _("Ranked by the scorer's metric again")
        publish(viewer, test_set, imports, note.format(name=column))


def remove(viewer: Viewer, test_set: TestSet, column: str) -> None:
    """If it ranks, the scorer's metric takes over."""
    with changing(viewer, test_set):
        require_column(test_set, column)
        note = _("Removed “{name}”").format(name=column)
        publish(viewer, test_set, current(test_set).without({column}), note)


def restore(viewer: Viewer, test_set: TestSet, version: int) -> None:
    """Bring back all that an earlier edition had. Before the first, numbered 0, it had nothing."""
    with changing(viewer, test_set):
        imports = find(test_set.editions.all(), number=version).imports if version else NO_IMPORTS
        publish(
            viewer, test_set, imports, _("Went back to version {number}").format(number=version)
        )


@contextmanager
def changing(viewer: Viewer, test_set: TestSet) -> Iterator[None]:
    """An act on the test set, which is read again under the lock."""
    with organizing(viewer):
        require_unfrozen(fresh(fresh(test_set).phase))
        yield


def require_column(test_set: TestSet, name: str) -> None:
    if name not in (each.name for each in current(test_set).columns):
        raise NotFound(_no_column(name))


def ranked_by(test_set: TestSet, imports: Imports, column: str) -> Imports:
    usable = imports.without(test_set.version.rubric.names).columns
    if column and column not in (each.name for each in usable):
        raise Invalid(_no_column(column))
    return Imports(columns=imports.columns, rank_by=column)


def publish(
    viewer: Viewer,
    test_set: TestSet,
    imports: Imports,
    note: str,
    action: Event.Action = Event.Action.IMPORTS_CHANGED,
) -> bool:
    """While `changing`, make this the latest edition. False if it is that already."""
    if imports == current(test_set):
        return False
    content, following = imports.model_dump(mode="json"), number(test_set) + 1
    Edition.objects.create(test_set=test_set, number=following, content=content, note=text(note))
    test_set.imported = content if imports.columns else {}
    test_set.save(update_fields=["imported"])
    upkeep.rank_again(test_set=test_set)
    version = _("Version {number}: {note}").format(number=following, note=note)
    record(viewer, action, test_set, version)
    return True


def _no_column(name: str) -> str:
    return _("This test set shows no imported column “{name}”.").format(name=text(name)[:100])
