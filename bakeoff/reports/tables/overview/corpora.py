"""Tables about the data: its statistics, and what the baseline and the topline reach on it."""

from django.utils.translation import gettext as _

from bakeoff.reports.tables.board_rows import role_name, shown_metrics
from bakeoff.reports.tables.overview import methods
from bakeoff.reports.tables.overview.standings import Standings
from bakeoff.reports.tables.sheet import (
    Band,
    Cell,
    Column,
    Line,
    Sheet,
    heading,
    number,
    score,
    words,
)


def statistics(standings: Standings) -> Sheet:
    described = {
        corpus: dict(boards[0].board.test_set.version.statistics)
        for corpus, boards in standings.by_corpus.items()
    }
    labels = dict.fromkeys(label for values in described.values() for label in values)
    digits = {label: _digits([each.get(label) for each in described.values()]) for label in labels}
    rows = [
        Line([Cell(corpus.name), *(number(values.get(label), digits[label]) for label in labels)])
        for corpus, values in described.items()
        if values
    ]
    columns = [words(_("Corpus")), *(Column(_(label)) for label in labels)]
    return Sheet("statistics", _("Corpus statistics"), columns, [Band(rows)])


def reference(standings: Standings, role: str) -> Sheet:
    """The scores of the "baseline" or the "topline", which are the same on every track."""
    metrics = shown_metrics(standings.rubric, standings.metric)
    rows = [
        Line([Cell(corpus.name), *(score(found.get(metric.name), metric) for metric in metrics)])
        for corpus, boards in standings.by_corpus.items()
        if (found := max((each.reference(role) for each in boards), key=len))
    ]
    columns = [words(_("Corpus")), *map(heading, metrics)]
    return Sheet(role, role_name(role), columns, [Band(rows)], methods.on_topic(standings, role))


def _digits(values: list[float | None]) -> int:
    """One precision for a column: none for counts, and about three figures for the rest."""
    largest = max((abs(value) for value in values if isinstance(value, float)), default=None)
    return 0 if largest is None else 3 if largest < 1 else 2 if largest < 10 else 1
