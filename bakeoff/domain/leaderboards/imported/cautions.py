"""Where a test set's imported columns no longer fit its data or its runs."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from bakeoff.domain.leaderboards.imported import editions, stored
from bakeoff.domain.submissions import primaries
from bakeoff.models import Board, TestSet
from bakeoff.models.imported import ImportedColumn


def of_test_set(test_set: TestSet) -> Iterator[str]:
    imports, version = editions.current(test_set), test_set.version
    for column in imports.columns:
        if column.name in version.rubric.names:
            message = _(
                "The scorer now has a metric “{name}” of its own, so the imported column is not "
                "shown. Import it under another name."
            )
            yield message.format(name=column.name)
            continue
        if column.data_version != version.number:
            message = _(
                "“{name}” was imported before the test set was last corrected. Its scores still "
                "stand. If they depend on the gold, make them again and import them."
            )
            yield message.format(name=column.name)
        if column.per_item and version.category_sizes and not stored.is_divided(column, version):
            message = _("“{name}” has no scores in the new categories until it is imported again.")
            yield message.format(name=column.name)
        if column.name == imports.rank_by and (count := _unrated(test_set, column)):
            message = _("Primary runs that “{name}” does not rate, and that have no rank: {count}.")
            yield message.format(name=column.name, count=count)


def _unrated(test_set: TestSet, column: ImportedColumn) -> int:
    boards = Board.objects.with_related().filter(test_set=test_set)
    runs = {stored.subject(run) for each in boards for run in primaries.of_board(each).values()}
    rated = test_set.imported_scores.filter(column=column.digest, category="", subject__in=runs)
    return len(runs) - rated.count()
