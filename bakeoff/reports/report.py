"""The findings of `bakeoff score` as one HTML file. It needs no database and no data folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import django
from django.conf import settings
from django.template import Context, Engine
from django.utils.safestring import mark_safe

from bakeoff.reports import charts
from bakeoff.reports.comparison import analysis, items, matrix, verdicts
from bakeoff.reports.tables import board_rows, page, rules
from bakeoff.reports.tables.sheet import Sheet
from scoring import File, Result, Scorer
from scoring.document import Document, Row
from scoring.leaderboards import contender
from scoring.ranking import Contender, Order
from scoring.rubric import rubric_of

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class _Run:
    anchor: str
    parsed: Any
    result: Result
    contender: Contender


def render(
    scorer: Scorer,
    document: Document,
    files: Mapping[str, File],
    results: Mapping[str, Result] | None = None,
) -> str:
    """The report on a leaderboard `document` of these `files`, by their rows' names.

    Runs whose `results` are given are not scored again, which may take a program minutes.
    """
    engine, kind, rubric = _engine(), scorer.kind, rubric_of(scorer.kind)
    runs = _read(scorer, document, files, results or {})
    ranked = [runs[row["name"]] for row in board_rows.runs(document)]
    pairs = {
        frozenset((first.anchor, second.anchor)): _compare(scorer, document, first, second)
        for first, second in _pairs(ranked, runs, document)
    }

    def pair_link(*rows: Row) -> str:
        pair = pairs.get(frozenset(runs[row["name"]].anchor for row in rows))
        return f"#{pair['anchor']}" if pair else ""

    def run_link(row: Row) -> str:
        return f"#{runs[row['name']].anchor}"

    def table(*, everything: bool) -> Sheet:
        shown = page.BoardView(document, rubric, run_link, everything=everything)
        return shown.table(shown.rows)

    order = Order(rubric, document["metric"], [run.contender for run in ranked])
    differ = order.matrix(document["significance"])
    context = {
        "styles": mark_safe(_styles()),
        "rubric": rubric,
        "document": document,
        **rules.beneath(document, rubric),
        "table": table(everything=False),
        "full_table": table(everything=True),
        "figures": charts.inline(document, rubric),
        "matrix": matrix.of_board({**document, "matrix": differ}, pair_link),
        "comparisons": pairs.values(),
        "errors": [
            (run, analysis.present(kind.analyse(run.parsed, scorer.gold))) for run in runs.values()
        ],
        "missed": analysis.present(kind.analyse_all([run.parsed for run in ranked], scorer.gold)),
        "notes": scorer.notes,
    }
    return engine.get_template("report/report.html").render(Context(context))


def _read(
    scorer: Scorer, document: Document, files: Mapping[str, File], results: Mapping[str, Result]
) -> dict[str, _Run]:
    references = scorer.reference_runs() if board_rows.references(document) else {}
    runs = {}
    for number, row in enumerate(document["rows"], 1):
        file = files[row["name"]] if row["role"] == "run" else references[row["role"]]
        parsed, _warnings = scorer.validator.read(file)
        given = results.get(row["name"]) if row["role"] == "run" else None
        result = given or scorer.score_parsed(parsed)
        entrant = contender(board_rows.label(row), result, document["metric"])
        runs[row["name"]] = _Run(f"run-{number}", parsed, result, entrant)
    return runs


def _pairs(
    ranked: list[_Run], runs: Mapping[str, _Run], document: Document
) -> list[tuple[_Run, _Run]]:
    """The best run against each other row, then neighbours. All pairs would swell the file."""
    others = [*ranked[1:], *(runs[row["name"]] for row in board_rows.references(document))]
    return [*((ranked[0], other) for other in others), *pairwise(ranked[1:])]


def _compare(scorer: Scorer, document: Document, first: _Run, second: _Run) -> dict[str, Any]:
    kind, metric = scorer.kind, scorer.kind.metric(document["metric"])
    pair = verdicts.Pair(rubric_of(kind), metric, first.contender, second.contender)
    statistics = [first.result.statistics, second.result.statistics]
    parsed = [first.parsed, second.parsed]
    views = items.differing_items(kind, metric, statistics, parsed, scorer.gold)
    return {
        "anchor": f"{first.anchor}-{second.anchor}",
        "finding": verdicts.compare(pair, document["significance"]),
        "items": analysis.present(views),
    }


def _engine() -> Engine:
    """The site's templates without the site's settings, which would create its data folder."""
    if not settings.configured:
        settings.configure()
        django.setup()
    folders = [str(folder / "templates") for folder in (_PACKAGE, _PACKAGE.parent)]
    return Engine(dirs=folders, builtins=["django.templatetags.i18n"])


def _styles() -> str:
    sheets = (_PACKAGE / "static" / "bakeoff" / name for name in ("site.css", "findings.css"))
    return "\n".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
