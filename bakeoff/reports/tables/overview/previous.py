"""Progress since a previous edition of the task."""

from collections.abc import Mapping
from math import log10

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bakeoff.reports.tables.board_rows import best_of, scores
from bakeoff.reports.tables.overview.standings import Standings, runs_of
from bakeoff.reports.tables.sheet import (
    Band,
    Cell,
    Column,
    Line,
    Sheet,
    advantage,
    number,
    percent,
    score,
    words,
)


def ceiling(standings: Standings) -> float | None:
    """The perfect score, if the ranking metric looks like a share of it, which leaves an error."""
    metric = standings.metric
    perfect = 1 if metric.perfect is None else metric.perfect
    rows = (row for each in standings.boards for row in each.document["rows"])
    is_share = all(0 <= round(value, 9) <= perfect for value in scores(rows, metric))
    return perfect if metric.higher_is_better and perfect > 0 and is_share else None


def table(standings: Standings, earlier: Mapping[str, float]) -> Sheet:
    """`earlier` holds the previous best score of some corpora, by their slugs."""
    metric, perfect, rows = standings.metric, ceiling(standings), []
    digits = max(metric.digits - 2 + round(log10(perfect or 1)), 0)
    for corpus, boards in standings.by_corpus.items():
        if corpus.slug not in earlier:
            continue
        # A published score is rounded, so a lead in further digits would be no lead.
        before = round(earlier[corpus.slug], metric.digits)
        values = [round(value, metric.digits) for value in scores(runs_of(boards), metric)]
        now = best_of(values, metric)
        gain = advantage(now, before, metric)
        errors = [
            1 - each / perfect if perfect and each is not None else None for each in (before, now)
        ]
        room = (perfect and perfect - before) if metric.higher_is_better else abs(before)
        cells = [
            Cell(corpus.name),
            *(score(each, metric, best_of([before, now], metric)) for each in (before, now)),
            number(len(values)),
            number(sum((advantage(value, before, metric) or 0) > 0 for value in values)),
            *(percent(error, digits) for error in errors),
            percent(gain / room if room and gain is not None else None),
        ]
        rows.append(Line(cells))
    labels = [_("Previous best"), _("Best now"), pgettext("count", "Runs"), _("Runs that beat it")]
    labels += [_("Error before"), _("Error now"), _("Error reduction")]
    note = _("The primary runs of all tracks are compared by {metric}, at the precision shown.")
    if perfect == 1:
        note += " " + _("The error is 1 − {metric}.")
    elif perfect:
        note += " " + _("The error is 1 − {metric} / {perfect}.")
    note += " " + _("The scores are comparable only as far as the two editions' test sets are.")
    return Sheet(
        "previous-edition",
        _("Against the previous edition"),
        [words(_("Corpus")), *map(Column, labels)],
        [Band(rows)],
        note.format(metric=_(metric.label), perfect=f"{perfect or 1:g}"),
    )
