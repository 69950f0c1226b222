"""A competition's first leaderboard as a program's columns."""

from collections.abc import Collection, Sequence

from bakeoff.domain.setup.bundles.codabench import schema
from bakeoff.domain.setup.bundles.codabench.reading import refusal
from bakeoff.domain.setup.bundles.codabench.work import Work, quoted, short
from scoring.language import gettext as _
from scoring.programs.settings import MOST_COLUMNS, Column, is_column_name


def is_hidden(board: schema.Leaderboard) -> bool:
    return board.hidden or all(each.hidden for each in board.columns)


def shown(work: Work, board: schema.Leaderboard) -> list[Column]:
    """The one that ranks comes first."""
    given = _by_index(board)
    primary = given.get(board.primary_index) or next(iter(given.values()))
    # If all are hidden, it is the results that are kept from teams.
    listed = [each for each in given.values() if not each.hidden] or list(given.values())
    _tell_hidden(work, [each for each in given.values() if each not in listed])
    listed.sort(key=lambda each: each is not primary)
    columns = [column for each in listed if (column := _column(work, each, given))]
    if not columns:
        raise refusal(_("The leaderboard has no column that can rank runs."))
    if columns[0].name != primary.key.strip():
        message = _("Runs are ranked by “{name}”, since the primary column “{other}” is not shown.")
        work.tell(message.format(name=columns[0].metric.label, other=primary))
    if beyond := [each.name for each in columns[MOST_COLUMNS:]]:
        message = _("Left out: the columns after the first {count}: {names}.")
        work.tell(message.format(count=MOST_COLUMNS, names=quoted(beyond)))
    return columns[:MOST_COLUMNS]


def without(columns: Sequence[Column], others: Collection[str]) -> list[Column]:
    """Those of a program that does not give these scores, or all if none would be left."""
    kept = []
    for column in columns:
        of = tuple(name for name in column.of if name not in others)
        if of if column.of else column.name not in others:
            kept.append(column.model_copy(update={"of": of}))
    return kept or list(columns)


def _tell_hidden(work: Work, hidden: Sequence[schema.Column]) -> None:
    if printed := [str(each) for each in hidden if not each.computation]:
        message = _("Hidden columns are on no board. Organizers see them on a run's page: {names}.")
        work.tell(message.format(names=quoted(printed)))
    if computed := [str(each) for each in hidden if each.computation]:
        message = _("Left out: the hidden columns that are computed from others: {names}.")
        work.tell(message.format(names=quoted(computed)))


def _by_index(board: schema.Leaderboard) -> dict[int, schema.Column]:
    if not board.columns:
        raise refusal(_("The leaderboard has no columns, so nothing says how runs are ranked."))
    given = {
        at if each.index is None else each.index: each for at, each in enumerate(board.columns)
    }
    if len({each.key.strip() for each in given.values()}) < len(board.columns):
        raise refusal(_("Two columns of the leaderboard have the same key or index."))
    for each in given.values():
        if not is_column_name(each.key.strip()):
            raise refusal(_("“{key}” cannot be the name of a score.").format(key=short(each.key)))
    return dict(sorted(given.items()))


def _column(work: Work, column: schema.Column, given: dict[int, schema.Column]) -> Column | None:
    indexes = column.computation_indexes if column.computation else []
    of = [each for index, each in given.items() if str(index) in indexes and each is not column]
    if column.computation and not (0 < len(of) <= MOST_COLUMNS and _are_known(of)):
        message = _("Left out: the column “{name}”, since what it is computed from is missing.")
        work.tell(message.format(name=column))
        return None
    return Column(
        name=column.key.strip(),
        label="".join(filter(str.isprintable, short(column.title))),
        higher_is_better=column.sorting == "desc",
        digits=min(max(column.precision, 0), 10),
        computation=column.computation,
        of=tuple(each.key.strip() for each in of),
    )


def _are_known(columns: Sequence[schema.Column]) -> bool:
    """Only the columns that are shown are computed."""
    return not any(each.computation and each.hidden for each in columns)
