"""What an overview paper reports of a subtask in a phase, as tables of plain data."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from bakeoff.reports.tables.board_rows import scores
from bakeoff.reports.tables.overview import boards, corpora, overall, previous, summaries, systems
from bakeoff.reports.tables.overview.standings import RankedBoard, RankedOverall, Standings
from bakeoff.reports.tables.sheet import Sheet

__all__ = ["RankedBoard", "RankedOverall", "Section", "Standings", "sections"]


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    tables: list[Sheet]


def sections(
    standings: Standings, earlier: Mapping[str, float], limit: int | None = None
) -> list[Section]:
    """One subtask's tables that have something to say, by topic.

    `earlier` holds a previous edition's best scores by corpus; `limit` shortens long boards.
    """
    if not standings.boards:
        return []
    highlights = [standings.rubric.metric(name) for name in standings.rubric.highlights]
    summary = [
        summaries.spread(standings),
        summaries.open_against_closed(standings),
        *(summaries.highlight(standings, m) for m in highlights if scores(standings.runs, m)),
    ]
    rankings = [
        table
        for each in standings.overall
        if each.runs
        for table in ([overall.shortened(each, limit)] if limit else overall.for_print(each))
    ]
    entered = [each for same in standings.by_corpus.values() for each in same if each.runs]
    data = [corpora.statistics(standings)]
    data += [corpora.reference(standings, role) for role in ("baseline", "topline")]
    topics = [
        ("summary", pgettext("of results", "Summary"), summary),
        ("overall", _("Across corpora"), rankings),
        ("boards", _("By corpus and track"), [boards.table(each, limit) for each in entered]),
        ("answers", _("Teams and their systems"), [systems.table(standings, limit)]),
        ("data", _("The data"), data),
        ("previous", _("Previous edition"), [previous.table(standings, earlier)]),
    ]
    return [
        Section(name, title, filled)
        for name, title, tables in topics
        if (filled := [table for table in tables if table.rows])
    ]
