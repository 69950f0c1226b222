"""Progress since a previous edition of the task."""

from collections.abc import Mapping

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


def is_share(standings: Standings) -> bool:
    """Whether the ranking metric looks like a share of right answers, which leaves an error."""
    metric = standings.metric
    rows = (row for each in standings.boards for row in each.document["rows"])
    return metric.higher_is_better and all(0 <= round(v, 9) <= 1 for v in scores(rows, metric))


def table(standings: Standings, earlier: Mapping[str, float]) -> Sheet:
    """`earlier` holds the previous best score of some corpora, by their slugs."""
    metric, share, rows = standings.metric, is_share(standings), []
    for corpus, boards in standings.by_corpus.items():
        if corpus.slug not in earlier:
            continue
        # A published score is rounded, so a lead in further digits would be no lead.
        before = round(earlier[corpus.slug], metric.digits)
        values = [round(value, metric.digits) for value in scores(runs_of(boards), metric)]
        now = best_of(values, metric)
        gain = advantage(now, before, metric)
        errors = [1 - each if share and each is not None else None for each in (before, now)]
        room = errors[0] if metric.higher_is_better else abs(before)
        cells = [
            Cell(corpus.name),
            *(score(each, metric, best_of([before, now], metric)) for each in (before, now)),
            number(len(values)),
            number(sum((advantage(value, before, metric) or 0) > 0 for value in values)),
            *(percent(error, max(metric.digits - 2, 0)) for error in errors),
            percent(gain / room if room and gain is not None else None),
        ]
        rows.append(Line(cells))
    labels = [_("Previous best"), _("Best now"), pgettext("count", "Runs"), _("Runs that beat it")]
    labels += [_("Error before"), _("Error now"), _("Error reduction")]
    note = _("The primary runs of all tracks are compared by {metric}, at the precision shown.")
    if share:
        note += " " + _("The error is 1 − {metric}.")
    note += " " + _("The scores are comparable only as far as the two editions' test sets are.")
    return Sheet(
        "previous-edition",
        _("Against the previous edition"),
        [words(_("Corpus")), *map(Column, labels)],
        [Band(rows)],
        note.format(metric=_(metric.label)),
    )
