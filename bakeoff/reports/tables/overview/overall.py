"""The ranking of a track's teams across corpora."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from django.utils.translation import gettext as _

from bakeoff.reports.tables.board_rows import best_of, role_name, scores
from bakeoff.reports.tables.overview.standings import RankedBoard, team_of
from bakeoff.reports.tables.sheet import (
    Band,
    Cell,
    Column,
    Line,
    Sheet,
    number,
    score,
    words,
)
from scoring import Metric
from scoring.ranking import merit


@dataclass(frozen=True)
class _Line:
    name: str
    scores: list[float | None]
    competes: bool = True

    @property
    def known(self) -> list[float]:
        return [value for value in self.scores if value is not None]

    @property
    def mean(self) -> float | None:
        """None for a team that lacks a corpus: skipping a hard one must not pay."""
        return None if None in self.scores else fmean(self.known)


def table(boards: Sequence[RankedBoard], metric: Metric) -> Sheet:
    """`boards` are one track's. Teams that lack a corpus stand apart, unranked."""

    def place(line: _Line) -> float:
        return -merit(line.mean, metric.higher_is_better)

    teams = _teams(boards, metric)
    places = sorted(place(team) for team in teams if team.mean is not None)
    bests = [best_of(scores(each.runs, metric), metric) for each in boards]
    bests.append(best_of((team.mean for team in teams), metric))

    def row(line: _Line) -> Line:
        ranked = line.competes and line.mean is not None
        rank = number(1 + bisect_left(places, place(line))) if ranked else Cell()
        cells = [
            score(value, metric, best if line.competes else None)
            for value, best in zip([*line.scores, line.mean], bests, strict=True)
        ]
        return Line([rank, Cell(line.name), *cells], quiet=not line.competes)

    lines = [*teams, *_references(boards, metric)] if places else []
    complete = sorted((line for line in lines if line.mean is not None), key=place)
    incomplete = sorted(
        (team for team in teams if team.mean is None),
        key=lambda team: (-len(team.known), team.name.casefold()),
    )
    track = boards[0].place.track
    corpora = [Column(each.place.corpus.name) for each in boards]
    note = _(
        "Teams are ranked by the unweighted mean of their primary runs' {metric} over all corpora. "
        "Equal means share a rank, and differences are not tested for significance. "
        "A team that lacks a corpus is listed apart, with no mean and no rank."
    )
    return Sheet(
        f"overall/{track.slug}",
        _("Overall ranking · {track}").format(track=track),
        [Column(_("Rank")), words(_("Team")), *corpora, Column(_("Mean"))],
        [Band([*map(row, complete)]), Band([*map(row, incomplete)], _("Incomplete teams"))],
        note.format(metric=_(metric.label)),
        banded_by=_("Standing"),
    )


def _teams(boards: Sequence[RankedBoard], metric: Metric) -> list[_Line]:
    teams: dict[int | str, _Line] = {}
    for at, ranked in enumerate(boards):
        for run in ranked.runs:
            line = teams.setdefault(team_of(run), _Line(run["team"], [None] * len(boards)))
            line.scores[at] = run["metrics"].get(metric.name)
    return list(teams.values())


def _references(boards: Sequence[RankedBoard], metric: Metric) -> list[_Line]:
    return [
        _Line(role_name(role), [each.reference(role).get(metric.name) for each in boards], False)
        for role in ("topline", "baseline")
    ]
