"""Tables that sum up the boards' primary runs."""

from collections.abc import Callable, Sequence
from statistics import fmean, median

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bakeoff.reports.tables.board_rows import best_of, scores
from bakeoff.reports.tables.overview.standings import RankedBoard, Standings, runs_of, team_of
from bakeoff.reports.tables.sheet import (
    MISSING,
    Band,
    Cell,
    Column,
    Line,
    Sheet,
    advantage,
    heading,
    number,
    score,
    words,
)
from scoring import Metric
from scoring.document import Row
from scoring.ranking import merit


def spread(standings: Standings) -> Sheet:
    """Each board's best, mean and median, between its baseline and its topline."""
    metric = standings.metric

    def cells(ranked: RankedBoard) -> list[Cell]:
        values = scores(ranked.runs, metric)
        best = best_of(values, metric)
        middles = [average(values) if values else None for average in (fmean, median)]
        floor, top = (ranked.reference(role).get(metric.name) for role in ("baseline", "topline"))
        verdicts = [run["beats_baseline"] for run in ranked.runs]
        is_tested = ranked.metric.name == metric.name and any(x is not None for x in verdicts)
        return [
            number(len(ranked.runs)),
            *(score(value, metric) for value in (best, *middles, floor)),
            number(verdicts.count(True) if is_tested else None),
            score(top, metric),
            score(advantage(top, best, metric), metric),
            _leader(ranked.runs, metric),
        ]

    columns = [
        *map(Column, (pgettext("count", "Runs"), _("Best"), _("Mean"), _("Median"), _("Baseline"))),
        Column(_("Beat the baseline"), _("The runs that are significantly better than it.")),
        Column(_("Topline")),
        Column(_("Gap to the topline"), _("How far the best run falls short of the topline.")),
        words(_("Best team")),
    ]
    note = _("All figures are of primary runs.")
    if any(run["beats_baseline"] is not None for run in standings.runs):
        note += " " + _("To beat the baseline, a run must be significantly better.")
    if any(each.reference("topline") for each in standings.boards):
        note += " " + _("The gap is negative where the best run passes the topline.")
    title = _("Best, mean and median {metric}").format(metric=_(metric.label))
    return _per_board(standings, "scores", title, columns, cells, note)


def highlight(standings: Standings, metric: Metric) -> Sheet:
    """Each board's best value of a metric, with the best of each track marked."""

    def cells(ranked: RankedBoard) -> list[Cell]:
        rivals = runs_of(standings.by_track[ranked.place.track])
        best, of_track = (best_of(scores(runs, metric), metric) for runs in (ranked.runs, rivals))
        return [_leader(ranked.runs, metric), score(best, metric, of_track)]

    title = _("Best {metric}").format(metric=_(metric.label))
    note = _("The best of each track is in bold.")
    columns = [words(_("Team")), heading(metric)]
    return _per_board(standings, f"best-{metric.name}", title, columns, cells, note)


def open_against_closed(standings: Standings) -> Sheet:
    """A row for each corpus that has runs in both kinds of track."""
    metric, rows = standings.metric, []
    for corpus, boards in standings.by_corpus.items():
        sides = [
            runs_of(each for each in boards if each.place.track.is_closed == wanted)
            for wanted in (True, False)
        ]
        closed, opened = (best_of(scores(runs, metric), metric) for runs in sides)
        if (gain := advantage(opened, closed, metric)) is not None:
            best = best_of([closed, opened], metric)
            cells = [
                Cell(corpus.name),
                *(_leader(sides[0], metric), score(closed, metric, best)),
                *(_leader(sides[1], metric), score(opened, metric, best)),
                number(gain, metric.digits, signed=True),
            ]
            rows.append(Line(cells))
    label = _(metric.label)
    columns = [
        words(_("Corpus")),
        *(words(_("Best closed")), Column(label)),
        *(words(_("Best open")), Column(label)),
        Column(_("Gain")),
    ]
    note = _("The gain is positive where the best open run is better than the best closed run.")
    title = _("Best open against best closed")
    return Sheet("open-closed", title, columns, [Band(rows)], note)


def _per_board(
    standings: Standings,
    name: str,
    title: str,
    columns: Sequence[Column],
    cells: Callable[[RankedBoard], list[Cell]],
    note: str,
) -> Sheet:
    """A band for each track that has runs, and in it a row for each corpus."""
    bands = [
        Band(
            [Line([Cell(each.place.corpus.name), *cells(each)]) for each in boards],
            track.name if len(standings.by_track) > 1 else "",
        )
        for track, boards in standings.by_track.items()
        if runs_of(boards)
    ]
    return Sheet(name, title, [words(_("Corpus")), *columns], bands, note, banded_by=_("Track"))


def _leader(runs: Sequence[Row], metric: Metric) -> Cell:
    """The team with the best value, and how many others tie with it."""
    best = best_of(scores(runs, metric), metric)
    if best is None:
        return MISSING
    tied = (run for run in runs if merit(run["metrics"].get(metric.name)) == merit(best))
    first, *others = {team_of(run): run["team"] for run in tied}.values()
    if others:
        return Cell(_("{team} and {count} more").format(team=first, count=len(others)))
    return Cell(first)
