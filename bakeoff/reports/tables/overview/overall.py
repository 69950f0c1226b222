"""A subtask's ranking across corpora, as a table for its page, the exports and the paper."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import cast

from django.utils.translation import gettext as _

from bakeoff.domain.leaderboards.overall.reading import OverallRow
from bakeoff.reports.tables import answers, board_rows, fields
from bakeoff.reports.tables.fields import Field
from bakeoff.reports.tables.overview import boards, methods
from bakeoff.reports.tables.overview.standings import RankedOverall
from bakeoff.reports.tables.sheet import BLANK, Band, Cell, Column, Sheet, score, words
from scoring.document import Row

#: So many corpora fit beside the mean on paper, and so many in a table of their own.
FEW_CORPORA, _CORPORA_PER_TABLE = 6, 10
_NAMED_GAPS = 2


def table(
    ranked: RankedOverall,
    rows: Sequence[Row] | None = None,
    *,
    wide: bool = True,
    alone: bool = True,
) -> Sheet:
    """These rows, or all. Unless it is `wide`, only a spreadsheet gets many corpora's scores.

    The same goes for answers, unless it stands `alone`, with no table of systems beside it.
    """
    document, metric = ranked.document, ranked.metric
    spans = [row["rank_range"] for row in document["rows"] if row["rank_range"]]
    is_detail = not wide and len(document["corpora"]) > FEW_CORPORA
    columns = [
        *_names(ranked),
        _mean(ranked),
        boards.span(metric),
        fields.group(),
        fields.rank_range().but(detail=all(best == worst for best, worst in spans)),
        fields.beats_baseline(metric),
        _gap(ranked),
        *(each.but(detail=is_detail) for each in _corpora(ranked)),
        *boards.ends(metric),
        boards.constant(_("Signature"), document["signature"]),
    ]
    asked = boards.apart(answers.columns(document), {each.column.label for each in columns})
    columns += [each.but(detail=not alone) for each in asked]
    return replace(
        _lay_out(columns, document["rows"] if rows is None else rows),
        name=f"overall/{ranked.scope.first.track.slug}",
        title=title(ranked),
        note=f"{answers.filter_note(document)} {methods.of_overall(ranked)}".lstrip(),
        overall=ranked.scope.slugs,
    )


def for_page(ranked: RankedOverall, rows: Sequence[Row]) -> Sheet:
    """These rows on its own page, which sets groups as bands, and a system beside its team."""
    rank, team, *_system = _names(ranked)
    verdicts = [
        fields.interval(ranked.metric),
        fields.rank_range(),
        fields.beats_baseline(ranked.metric),
    ]
    columns = [rank, team, _mean(ranked), *verdicts, _gap(ranked), *_corpora(ranked)]
    columns += answers.columns(ranked.document)
    return replace(_lay_out(columns, rows), note=methods.of_overall(ranked)).printed()


def for_print(ranked: RankedOverall, *, alone: bool = False) -> list[Sheet]:
    """The ranking and, if its corpora are many, their scores in tables that fit a page."""
    main, corpora = table(ranked, wide=False, alone=alone), _corpora(ranked)
    if len(corpora) <= FEW_CORPORA:
        return [main]
    parts = [
        corpora[at : at + _CORPORA_PER_TABLE] for at in range(0, len(corpora), _CORPORA_PER_TABLE)
    ]
    heading = _("{title}: scores by corpus ({number} of {count})")
    return [main] + [
        replace(
            _lay_out([*_names(ranked), *part], ranked.document["rows"]),
            name=f"{main.name}/corpora-{number}",
            title=heading.format(title=main.title, number=number, count=len(parts)),
        )
        for number, part in enumerate(parts, 1)
    ]


def shortened(ranked: RankedOverall, limit: int) -> Sheet:
    """Only so many of the best, with the baseline and the topline."""
    left_out = {id(row) for row in ranked.runs[limit:]}
    rows = [row for row in ranked.document["rows"] if id(row) not in left_out]
    sheet = table(ranked, rows, wide=False, alone=False)
    if not left_out:
        return sheet
    cut = _("These are the best {shown} of {count} teams; the leaderboard has them all.")
    return replace(sheet, note=f"{cut.format(shown=limit, count=len(ranked.runs))} {sheet.note}")


def title(ranked: RankedOverall) -> str:
    if ranked.by_system:
        heading = _("Overall ranking of systems · {track}")
    else:
        heading = _("Overall ranking · {track}")
    return heading.format(track=ranked.document["names"]["track"])


def _lay_out(columns: Sequence[Field], rows: Sequence[Row]) -> Sheet:
    """A band for each group, and a last one for those that lack a corpus."""
    complete = [row for row in rows if None not in _scores(row).values()]
    sheet = fields.lay_out(columns, complete, banded=True)
    apart = fields.lay_out(columns, rows[len(complete) :]).rows
    bands = [*sheet.bands, Band(apart, _("Incomplete"))]
    return replace(sheet, bands=bands, banded_by=_("Standing"))


def _names(ranked: RankedOverall) -> list[Field]:
    def system(row: Row) -> Cell:
        return Cell(row["name"]) if ranked.by_system and row["role"] == "run" else BLANK

    team = Field(words(_("Team")), lambda row: Cell(board_rows.label(row)))
    return [
        fields.rank(ranked.metric),
        team,
        *[Field(words(_("System")), system)] * ranked.by_system,
    ]


def _mean(ranked: RankedOverall) -> Field:
    return fields.score(ranked.metric, ranked.runs if len(ranked.runs) > 1 else [])


def _gap(ranked: RankedOverall) -> Field:
    names = {corpus["slug"]: corpus["name"] for corpus in ranked.document["corpora"]}

    def cell(row: Row) -> Cell:
        lacking = [names[slug] for slug, value in _scores(row).items() if value is None]
        if len(lacking) <= _NAMED_GAPS:
            return Cell(", ".join(lacking))
        return Cell(_("{count} of {total} corpora").format(count=len(lacking), total=len(names)))

    return Field(words(_("Lacks"), _("The corpora on which it has no score.")), cell)


def _corpora(ranked: RankedOverall) -> list[Field]:
    metric = ranked.scope.metric

    def field(slug: str, column: Column) -> Field:
        best = board_rows.best_of((_scores(run)[slug] for run in ranked.runs), metric)
        return Field(
            column,
            lambda row: score(_scores(row)[slug], metric, best if row["role"] == "run" else None),
        )

    return [
        field(board.corpus.slug, Column(board.place.corpus.name, url=board.get_absolute_url()))
        for board in ranked.scope.boards
    ]


def _scores(row: Row) -> Mapping[str, float | None]:
    return cast(OverallRow, row)["corpora"]
